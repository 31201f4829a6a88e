package window

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"deskhand/core/api"
	"deskhand/gui/look"
)

const pageSize = 100

// listing is a history on the screen: live at its top, still while the owner reads further down, and searchable.
type listing[T any] struct {
	op       api.Op[api.Query, api.Page[T]]
	revision func(api.Revisions) uint64
	// newRow returns an empty row, and the function that shows an item in it.
	newRow func() (look.Object, func(T))
	open   func(T)
	// empty explains a history that has nothing in it.
	empty look.Object
	// loaded, which may be nil, sees each first page.
	loaded func(api.Query, []T)

	w     *window
	query api.Query
	items []T
	next  int64
	// frozen keeps new items from moving the rows. behind says that there are some.
	frozen, behind, paging bool

	feed           *feed
	list           *widget.List
	rows, footnote look.Object
	newer, further look.Object
	instead        *fyne.Container
}

// view starts the listing. The filters stand after its search field and its choice of agent.
func (l *listing[T]) view(w *window, agent string, filters ...look.Object) look.Object {
	l.w, l.query = w, api.Query{Agent: agent, Limit: pageSize}
	l.list = widget.NewList(func() int { return len(l.items) }, l.createRow, l.updateRow)
	l.list.OnSelected = func(i int) {
		l.list.UnselectAll()
		w.frame.Canvas().Unfocus()
		l.open(l.items[i])
	}
	l.rows, l.instead = look.Frame(look.Pad(4, 4, l.list)), look.Column(0)
	l.newer, l.further = look.Link(w.T("Show the newest"), l.toNewest), look.Link(w.T("Search further back"), l.older)
	l.footnote = look.Row(8, look.Spring(), l.newer, l.further, look.Spring())
	l.rows.Hide()
	l.footnote.Hide()
	l.feed = follow(w, w.page, l.revision, l.prepare, l.show)

	search := look.Input(w.T("Search"))
	search.ActionItem = look.Pad(8, 8, look.Icon(theme.SearchIcon(), look.Muted))
	search.OnChanged = func(typed string) { l.filter(func(q *api.Query) { q.Search = strings.TrimSpace(typed) }) }
	return look.Column(10,
		look.Row(8, append([]look.Object{look.Grow(search), l.agentChoice()}, filters...)...),
		look.Grow(container.NewStack(l.rows, l.instead)),
		l.footnote)
}

func (l *listing[T]) agentChoice() look.Object {
	holder := look.Row(0)
	var shown []look.Option[string]
	followList(l.w, api.ListAgents, settingsRevision, func(agents []api.Agent) {
		options := []look.Option[string]{{Label: l.w.T("All agents")}}
		for _, agent := range agents {
			options = append(options, look.Option[string]{Value: agent.Name, Label: agent.Name})
		}
		if name := l.query.Agent; name != "" {
			options = with(options, look.Option[string]{Value: name, Label: name}, true)
		}
		if !slices.Equal(options, shown) {
			shown = options
			look.Fill(holder, look.Choice(options, l.query.Agent, func(name string) { l.filter(func(q *api.Query) { q.Agent = name }) }))
		}
	})
	return holder
}

// filter changes the query, and starts again from the newest item.
func (l *listing[T]) filter(change func(*api.Query)) {
	change(&l.query)
	l.toNewest()
}

func (l *listing[T]) toNewest() {
	l.frozen, l.behind = false, false
	l.list.ScrollToOffset(0)
	l.feed.reload()
}

type answer[T any] struct {
	query api.Query
	page  api.Page[T]
}

func (l *listing[T]) load(query api.Query) func(context.Context) (answer[T], error) {
	return func(ctx context.Context) (answer[T], error) {
		page, err := l.op.Do(ctx, l.w.client, query)
		return answer[T]{query, page}, err
	}
}

func (l *listing[T]) prepare() func(context.Context) (answer[T], error) {
	if l.frozen || l.list.GetScrollOffset() > 0 {
		if !l.behind {
			l.behind = true
			l.drawFootnote()
		}
		return nil
	}
	return l.load(l.query)
}

func (l *listing[T]) show(a answer[T]) {
	if a.query == l.query {
		l.items, l.next, l.behind = a.page.Items, a.page.Next, false
		if l.loaded != nil {
			l.loaded(a.query, l.items)
		}
		l.draw()
	}
}

// older adds the next page.
func (l *listing[T]) older() {
	if l.paging || l.next == 0 {
		return
	}
	first, query := l.query, l.query
	query.Before, l.paging = l.next, true
	load := l.load(query)
	background(l.w, func(ctx context.Context) (answer[T], error) {
		defer fyne.Do(func() { l.paging = false })
		return load(ctx)
	}, func(a answer[T]) {
		if l.query == first && l.next == query.Before {
			l.items, l.next, l.frozen = append(l.items, a.page.Items...), a.page.Next, true
			l.draw()
		}
	})
}

func (l *listing[T]) draw() {
	look.Reveal(l.rows, len(l.items) > 0)
	l.list.Refresh()
	switch w := l.w; {
	case len(l.items) > 0:
		look.Fill(l.instead)
	case l.next != 0:
		look.Fill(l.instead, look.Empty(theme.SearchIcon(), w.T("Nothing matches so far"), w.T("The older part has not been searched yet."), nil))
	case l.query != api.Query{Limit: pageSize}:
		look.Fill(l.instead, look.Empty(theme.SearchIcon(), w.T("Nothing matches"), w.T("Try other words, or another filter."), nil))
	default:
		look.Fill(l.instead, l.empty)
	}
	l.drawFootnote()
}

func (l *listing[T]) drawFootnote() {
	look.Reveal(l.newer, l.behind)
	// A full page leads on by scrolling. A short one is a search that has not reached the end.
	look.Reveal(l.further, l.next != 0 && len(l.items) < pageSize)
	look.Reveal(l.footnote, l.newer.Visible() || l.further.Visible())
}

// listRow lets a row of Fyne's list carry the function that fills it.
type listRow[T any] struct {
	widget.BaseWidget
	content look.Object
	show    func(T)
}

func (r *listRow[T]) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(r.content) }

func (l *listing[T]) createRow() look.Object {
	r := &listRow[T]{}
	r.content, r.show = l.newRow()
	r.ExtendBaseWidget(r)
	return r
}

func (l *listing[T]) updateRow(i int, row look.Object) {
	if i >= len(l.items) {
		return
	}
	row.(*listRow[T]).show(l.items[i])
	if i == len(l.items)-1 && l.list.GetScrollOffset() > 0 {
		l.older()
	}
}
