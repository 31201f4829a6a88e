package apps

import "deskhand/platform/apps/adapter"

func system(func() []string) (adapter.Windows, adapter.Catalog) { return nil, nil }
