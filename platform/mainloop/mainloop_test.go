package mainloop

import "testing"

// worked counts the calls that had ended when Run returned. Only TestMain has the goroutine that Run needs.
var worked int

func TestMain(m *testing.M) {
	Run(func() { worked++ })
	Run(func() { m.Run() })
}

func TestRunReturnsOnceWorkIsDone(t *testing.T) {
	if worked != 1 {
		t.Errorf("work ran %d times", worked)
	}
}
