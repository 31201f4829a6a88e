package notify

import "encoding/xml"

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
	t.Binding.Lines = []string{title, body}
	document, err := xml.Marshal(t)
	return string(document), err
}
