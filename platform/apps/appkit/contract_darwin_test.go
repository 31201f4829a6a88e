package appkit_test

import (
	"testing"

	"deskhand/platform/apps"
	"deskhand/platform/mainloop"
	"deskhand/platform/userenv"
	"deskhand/test/contract"
)

func TestMain(m *testing.M) { mainloop.Run(func() { m.Run() }) }

// It needs a Mac in English, on which neither of its two apps is running.
func TestContract(t *testing.T) {
	contract.Run(t, contract.Fixture{
		Desktop: apps.New(userenv.Own()), Adapter: "macOS", WholeApps: true,
		Editor: "Calculator", OtherNames: []string{"com.apple.calculator"}, Other: "Dictionary",
	})
}
