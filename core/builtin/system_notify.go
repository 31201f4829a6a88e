package builtin

import (
	"context"
	"strings"
	"unicode/utf8"

	"deskhand/core/action"
	"deskhand/core/notifications"
	"deskhand/core/policy"
)

// The most characters that a notification may have.
const (
	maxTitle = 250
	maxBody  = 4000
)

type notifyInput struct {
	Title string `json:"title"`
	Body  string `json:"body,omitzero"`
}

type notifyResult struct {
	ID int64 `json:"id"`
	// Muted says that it was stored and not shown, as the owner wishes.
	Muted bool `json:"muted,omitzero"`
}

func systemNotify(sender *notifications.Sender) *action.Action {
	return action.New(action.Info{
		Name:        "system.notify",
		Description: "Show the owner a desktop notification, as plain text. It is also kept in Deskhand's notification history.",
		Needs:       policy.App,
	}, func(_ context.Context, call *action.Call, in notifyInput) (plan action.Plan[notifyResult], err error) {
		if strings.TrimSpace(in.Title) == "" || utf8.RuneCountInString(in.Title) > maxTitle || utf8.RuneCountInString(in.Body) > maxBody {
			return plan, action.Errorf(action.InvalidArguments, "a notification needs a title of 1 to %d characters, and its body may have %d. Keep within those.", maxTitle, maxBody)
		}
		plan.Run = func(ctx context.Context) (notifyResult, error) {
			id, shown, err := sender.Send(ctx, call.Agent.Name, call.Mask, in.Title, in.Body)
			if err != nil && id != 0 {
				failure := action.AsError(err).With(notifyResult{ID: id})
				failure.Message += " The owner can still find it in the notification history."
				err = failure
			}
			return notifyResult{ID: id, Muted: !shown}, err
		}
		return plan, nil
	})
}
