package history

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"deskhand/core/api"
	"deskhand/core/events"
)

func notificationsTable() table {
	return table{name: "notifications", topic: events.Notifications, finished: "1", searched: "title, body, agent"}
}

// AddNotification stores a notification as unread and not shown, and returns its id.
func (s *Store) AddNotification(agent, title, body string) (int64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	result, err := s.exec("INSERT INTO notifications (started_at, agent, shown, read, title, body) VALUES (?,?,0,0,?,?)", time.Now().UnixMilli(), agent, title, body)
	if err := s.wrote(events.Notifications, err); err != nil {
		return 0, err
	}
	s.unread++
	return result.LastInsertId()
}

// MarkShown notes that the desktop accepted the notification.
func (s *Store) MarkShown(id int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.exec("UPDATE notifications SET shown=1 WHERE id=?", id)
	_ = s.wrote(events.Notifications, err) // The owner has a notice of it.
}

// MarkRead marks the notifications up to and including that id.
func (s *Store) MarkRead(through int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.exec("UPDATE notifications SET read=1 WHERE NOT read AND id <= ?", through)
	return s.wrote(events.Notifications, errors.Join(err, s.countUnread()))
}

// exec folds first, since an outcome may be waiting for the first write that can succeed. The store is locked.
func (s *Store) exec(statement string, values ...any) (sql.Result, error) {
	_ = s.fold() // The owner has a notice of it.
	return s.writer.Exec(statement, values...)
}

func (s *Store) countUnread() error {
	return s.writer.QueryRow("SELECT count(*) FROM notifications WHERE NOT read").Scan(&s.unread)
}

// Unread counts the notifications that the owner has not seen.
func (s *Store) Unread() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unread
}

// Notifications returns a page of the notifications.
func (s *Store) Notifications(ctx context.Context, q api.Query) (api.Page[api.Notification], error) {
	q.Outcome = ""
	return list(ctx, s, notificationsTable(), "id, started_at, agent, shown, read, title, body", q, func(rows *sql.Rows) (n api.Notification, id int64, err error) {
		var sentAt int64
		err = rows.Scan(&n.ID, &sentAt, &n.Agent, &n.Shown, &n.Read, &n.Title, &n.Body)
		n.SentAt = time.UnixMilli(sentAt)
		return n, n.ID, err
	})
}

// ClearNotifications removes the notifications that match.
func (s *Store) ClearNotifications(ctx context.Context, q api.Query) (int64, error) {
	q.Outcome = ""
	return s.clear(ctx, notificationsTable(), q)
}
