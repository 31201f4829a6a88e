package apps

import (
	"deskhand/platform/apps/adapter"
	"deskhand/platform/apps/win32"
)

func system(func() []string) (adapter.Windows, adapter.Catalog) {
	return &win32.Windows{}, &win32.Catalog{}
}
