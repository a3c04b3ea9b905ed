package sample

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"
)

var opened = time.Date(2024, 2, 20, 23, 0, 0, 0, time.UTC)

func TestTheShopStaysSmall(t *testing.T) {
	for table, rows := range rowsAt(opened, opened.AddDate(5, 0, 0)) {
		require.Less(t, len(rows), 10_000, table)
	}
}

func ask(t *testing.T, shop *Shop, account, query string) (answer string, err error) {
	db, err := sql.Open("mysql", fmt.Sprintf("%s@tcp(%s)/%s", account, shop.Addr, Database))
	require.NoError(t, err)
	defer db.Close()
	err = db.QueryRow(query).Scan(&answer)
	return answer, err
}

func startShop(t *testing.T, today time.Time) *Shop {
	shop, err := Start(t.Context(), Config{Listen: "127.0.0.1:0", Password: "it's", Opened: opened, Today: today})
	require.NoError(t, err)
	t.Cleanup(func() { _ = shop.Close() })
	return shop
}

func TestAShopThatMovesForwardEqualsAShopThatStartsLater(t *testing.T) {
	moved, fresh := startShop(t, opened.AddDate(0, 0, 2)), startShop(t, opened.AddDate(0, 0, 5))
	for days := 3; days <= 5; days++ {
		require.NoError(t, moved.MoveTo(t.Context(), opened.AddDate(0, 0, days)))
	}
	for _, query := range []string{
		"SELECT CONCAT(COUNT(*), ' ', SUM(status), ' ', SUM(updated_ms)) FROM orders",
		"SELECT CONCAT(COUNT(*), ' ', SUM(uid)) FROM orders WHERE updated_ms > 1708600000000",
		"SELECT CONCAT(COUNT(*), ' ', SUM(uid)) FROM users WHERE updated_at > 1708600000",
		"SELECT SUM(price) FROM products",
		"SELECT COUNT(*) FROM page_views",
	} {
		want, err := ask(t, fresh, "reader:it's", query)
		require.NoError(t, err, query)
		got, err := ask(t, moved, "reader:it's", query)
		require.NoError(t, err, query)
		require.Equal(t, want, got, query)
	}
}

func TestOnlyTheReaderGetsInAndOnlyReads(t *testing.T) {
	shop := startShop(t, opened.AddDate(0, 0, 20))
	for query, want := range map[string]string{
		"SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = 'shop'":       "17",
		"SELECT table_comment FROM information_schema.tables WHERE table_name = 'orders'":  "订单",
		"SELECT COUNT(*) FROM information_schema.columns WHERE table_name = 'paid_orders'": "4",
		"SELECT COUNT(*) FROM orders":                                                      "298",
		"SELECT MAX(stat_day) FROM stock_daily":                                            "20240312",
		"SELECT CAST(DATE(MAX(paid_at)) AS CHAR) FROM payments":                            "2024-03-11",
		"SELECT MAX(id) FROM legacy_records":                                               "18446744073709551615",
		"SELECT COUNT(*) = (SELECT COUNT(*) FROM payments) FROM paid_orders":               "1",
		"SELECT SUM(price * quantity) = (SELECT SUM(amount) FROM orders) FROM order_items": "1",
	} {
		answer, err := ask(t, shop, "reader:it's", query)
		require.NoError(t, err, query)
		require.Equal(t, want, answer, query)
	}
	for _, account := range []string{"reader", "reader:wrong", "root", "owner"} {
		_, err := ask(t, shop, account, "SELECT 1")
		require.ErrorContains(t, err, "1045", account)
	}
	_, err := ask(t, shop, "reader:it's", "DELETE FROM orders")
	require.ErrorContains(t, err, "denied")
	_, err = ask(t, shop, "reader:it's", "CREATE VIEW mine AS SELECT 1")
	require.ErrorContains(t, err, "read only")
}
