package builtin

import (
	"context"

	"deskhand/core/action"
	"deskhand/core/policy"
	"deskhand/platform/browse"
)

type link struct {
	URL string `json:"url"`
}

func systemOpenURL(env func() []string) *action.Action {
	return action.New(action.Info{
		Name:        "system.open_url",
		Description: "Open an http or https link in the owner's browser. It does not return the page.",
		Needs:       policy.App, OpenWorld: true,
	}, func(_ context.Context, _ *action.Call, in link) (action.Plan[link], error) {
		url, err := browse.Clean(in.URL)
		if err != nil {
			err = action.Errorf(action.InvalidArguments, "%v", err)
		}
		return action.Plan[link]{Run: func(ctx context.Context) (link, error) {
			return link{URL: url}, browse.Open(ctx, env(), url)
		}}, err
	})
}
