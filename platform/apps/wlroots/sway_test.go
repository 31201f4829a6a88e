package wlroots

import (
	"encoding/json"
	"maps"
	"testing"
)

func TestAPIDIsNeverAGuess(t *testing.T) {
	var tree swayNode
	err := json.Unmarshal([]byte(`{"name": "root", "nodes": [{"name": "1",
		"nodes": [
			{"app_id": "foot", "name": "~", "pid": 1}, {"app_id": "foot", "name": "~", "pid": 2},
			{"app_id": "foot", "name": "~", "pid": 2}, {"app_id": "foot", "name": "~", "pid": 3, "focused": true},
			{"app_id": "edit", "name": "a", "pid": 4}, {"app_id": "edit", "name": "a", "pid": 4}],
		"floating_nodes": [{"app_id": null, "name": null, "pid": 5, "window_properties": {"class": "XTerm"}}]}]}`), &tree)
	if err != nil {
		t.Fatal(err)
	}
	got := map[look]int{}
	tree.collect(got)
	want := map[look]int{{"foot", "~", false}: 0, {"foot", "~", true}: 3, {"edit", "a", false}: 4, {"XTerm", "", false}: 5}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
