package notify

import (
	"encoding/xml"
	"strings"
)

// toast is the document of a Windows toast. It is built on every system, so that every system tests it.
type toast struct {
	XMLName xml.Name `xml:"toast"`
	Binding struct {
		Template string   `xml:"template,attr"`
		Lines    []string `xml:"text"`
	} `xml:"visual>binding"`
}

func toastXML(title, body string) (string, error) {
	var t toast
	t.Binding.Template = "ToastGeneric"
	t.Binding.Lines = []string{literal(title), literal(body)}
	document, err := xml.Marshal(t)
	return string(document), err
}

// literal puts an invisible word joiner before text that Windows would take for the name of a resource or of bound data.
func literal(text string) string {
	if start := strings.ToLower(strings.TrimSpace(text)); strings.HasPrefix(start, "ms-resource:") || strings.HasPrefix(start, "{") {
		return "\u2060" + text
	}
	return text
}
