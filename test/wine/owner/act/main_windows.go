// Command act lets a test on Linux use package owner under Wine.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"deskhand/test/wine/owner"
)

func main() {
	answer, err := act(os.Args[1], os.Args[2:])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(answer)
}

func act(verb string, args []string) (any, error) {
	switch verb {
	case "install":
		menu, err := owner.StartMenu()
		if err != nil {
			return nil, err
		}
		return "", owner.Shortcut(filepath.Join(menu, args[0]+".lnk"), args[1], "")
	case "front":
		return owner.Front().Title(), nil
	case "exists":
		return owner.Find(args[0]) != 0, nil
	case "minimise":
		owner.Find(args[0]).Minimise()
		return "", nil
	case "minimised":
		return owner.Find(args[0]).Minimised(), nil
	case "type":
		return "", owner.Find(args[0]).TextBox().Type(args[1])
	case "read":
		return owner.Find(args[0]).TextBox().Text(), nil
	}
	return nil, fmt.Errorf("unknown verb %q", verb)
}
