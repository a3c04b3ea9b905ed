package sample

import (
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	seed = 20240310
	// maxDays keeps every table under 10,000 rows. The embedded MySQL server loads larger tables slowly.
	maxDays = 365

	// The rows that a quiet day adds.
	usersPerDay  = 6
	ordersPerDay = 12
	viewsPerDay  = 25

	stockedProducts = 10
	orderLogShards  = 4
	millisLayout    = time.DateTime + ".000"
)

// The values of orders.status.
const (
	unpaid    = 1
	paid      = 2
	shipped   = 3
	cancelled = 9
)

// Two days in the shop's life give the demo's quality checks something to find. Both are counted from the opening day, which is day 0.
const (
	// saleDay has four times the orders of a quiet day.
	saleDay = 53
	// mistakeDay has one order with a negative amount. The shop corrects the order at CorrectionHour on the next day.
	mistakeDay = 57
)

// CorrectionHour is the hour, in the shop's time zone, at which the shop corrects an order that was entered wrongly the day before.
const CorrectionHour = 9

// trafficPercent is how busy each day of a seven-day cycle is, compared with a quiet day.
var trafficPercent = [7]int{100, 100, 100, 125, 150, 175, 120}

// The positions of the columns that change after a row is inserted. schema.sql gives the order of the columns.
const (
	productPrice, productUpdated           = 3, 8
	userLevel, userUpdated                 = 6, 9
	addressCity, addressUpdated            = 2, 6
	orderStatus, orderAmount, orderUpdated = 2, 3, 6
)

var (
	goods = []struct {
		category int
		name     string
	}{{11, "绿茶"}, {11, "红茶"}, {12, "饼干"}, {12, "果干"}, {21, "马克杯"}, {21, "保温杯"}, {22, "台灯"}, {31, "钢笔"}, {31, "笔记本"}}
	cities    = []any{"甲市", "乙市", "丙市", "丁市"}
	nextLevel = map[any]string{"普通": "白银", "白银": "黄金", "黄金": "黄金"}
)

// tables holds the rows of each table, by the table's name.
type tables map[string][][]any

// generator makes up the shop's rows, one day after another.
type generator struct {
	rows   tables
	random *rand.Rand
	// prices holds each product's current price in fen. Product 1 is at index 0.
	prices []int
}

// rowsAt returns the shop's rows as they are at the time now. The last day with any trade is yesterday, so no row lies in the future.
// The random seed is fixed. So a later time gives the same rows in the same positions, with some updated and new ones at the end.
func rowsAt(opened, now time.Time) tables {
	g := &generator{rows: tables{}, random: rand.New(rand.NewPCG(seed, 0))}
	day := Midnight(opened)
	g.addProducts(day)
	g.addStock(day)
	var yesterdaysOrders [][]any
	for dayNumber := range min(int(Midnight(now).Sub(day)/(24*time.Hour)), maxDays) {
		if dayNumber > 0 {
			g.processOrders(day, yesterdaysOrders)
			g.updateUsersAndPrices(day)
		}
		yesterdaysOrders = g.addTrade(day, dayNumber)
		day = day.AddDate(0, 0, 1)
		g.addStock(day)
		if dayNumber == mistakeDay {
			enterWrongAmount(yesterdaysOrders[0], day.Add(CorrectionHour*time.Hour), now)
		}
	}
	return g.rows
}

// Midnight returns the start of the day that a time falls on, in the shop's time zone.
func Midnight(t time.Time) time.Time {
	year, month, day := t.In(zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, zone)
}

func (g *generator) add(table string, row ...any) { g.rows[table] = append(g.rows[table], row) }

func (g *generator) nextID(table string) int { return len(g.rows[table]) + 1 }

func (g *generator) randomID(table string) int { return 1 + g.random.IntN(len(g.rows[table])) }

func (g *generator) pick(choices ...any) any { return choices[g.random.IntN(len(choices))] }

// timeWithin returns a random time that is at most some hours after start.
func (g *generator) timeWithin(start time.Time, hours int64) time.Time {
	return start.Add(time.Duration(g.random.Int64N(hours*3_600_000)) * time.Millisecond)
}

func (g *generator) token() string {
	return fmt.Sprintf("%016x%016x", g.random.Uint64(), g.random.Uint64())
}

func yuan(fen int) string { return fmt.Sprintf("%d.%02d", fen/100, fen%100) }

// addTrade adds a day's new users, orders and page views, and returns the new orders.
func (g *generator) addTrade(day time.Time, dayNumber int) (orders [][]any) {
	percent := trafficPercent[dayNumber%len(trafficPercent)]
	if dayNumber == saleDay {
		percent = 400
	}
	for range usersPerDay * percent / 100 {
		g.addUser(day)
	}
	earlierOrders := len(g.rows["orders"])
	for number := range ordersPerDay * percent / 100 {
		g.addOrder(day, number)
	}
	g.addViews(day)
	return g.rows["orders"][earlierOrders:]
}

// processOrders ships the paid orders and cancels the unpaid orders, so that a merge job finds updated rows every night.
func (g *generator) processOrders(day time.Time, orders [][]any) {
	nextStatus := map[any]int{paid: shipped, unpaid: cancelled}
	for _, order := range orders {
		if status, changes := nextStatus[order[orderStatus]]; changes {
			order[orderStatus], order[orderUpdated] = status, g.timeWithin(day.Add(10*time.Hour), 8).UnixMilli()
		}
	}
}

// updateUsersAndPrices promotes a few users, moves one address and changes one price. A history table records such changes.
func (g *generator) updateUsersAndPrices(day time.Time) {
	for range 1 + g.random.IntN(4) {
		user := g.rows["users"][g.randomID("users")-1]
		user[userLevel], user[userUpdated] = nextLevel[user[userLevel]], g.timeWithin(day, 24).Unix()
	}
	address := g.rows["addresses"][g.randomID("addresses")-1]
	address[addressCity], address[addressUpdated] = g.pick(cities...), g.timeWithin(day, 24).UTC().Format(time.DateTime)

	index := g.randomID("products") - 1
	g.prices[index] = g.prices[index] * (90 + g.random.IntN(21)) / 100
	product := g.rows["products"][index]
	product[productPrice], product[productUpdated] = yuan(g.prices[index]), g.timeWithin(day, 8).Format(time.DateTime)
}

// enterWrongAmount gives an order a negative amount until the time at which the shop corrects the order.
func enterWrongAmount(order []any, corrected, now time.Time) {
	if now.Before(corrected) {
		order[orderAmount] = fmt.Sprint("-", order[orderAmount])
	} else {
		order[orderUpdated] = corrected.UnixMilli()
	}
}

func (g *generator) addProducts(opened time.Time) {
	for _, brand := range []string{"示例牌", "虚构牌", "样品牌", "演示牌"} {
		for _, good := range goods {
			price, created := 500+g.random.IntN(20_000), g.timeWithin(opened, 4)
			g.prices = append(g.prices, price)
			g.add("products", g.nextID("products"), good.category, brand+good.name, yuan(price), float64(1+g.random.IntN(200))/100,
				g.pick(1, 1, 1, 0), g.pick(`{"颜色": "青", "礼盒": true}`, `{"产地": "示例县"}`, nil),
				created.Format(time.DateTime), g.timeWithin(created, 12).Format(time.DateTime))
		}
	}
}

func (g *generator) addStock(day time.Time) {
	for product := range stockedProducts {
		g.add("stock_daily", day.Format("20060102"), product+1, g.random.IntN(500))
	}
}

// addUser adds a user and the user's address. No real telephone number starts with 100, and no real identity number with 000000.
func (g *generator) addUser(day time.Time) {
	id, created := g.nextID("users"), g.timeWithin(day, 8)
	updated, phone := g.timeWithin(created, 15), fmt.Sprintf("100%08d", id)
	birthday := time.Date(1960, 1, 1+g.random.IntN(16_000), 0, 0, 0, 0, zone)
	g.add("users", id, fmt.Sprintf("%s%04d", g.pick("示例熊猫", "示例青竹", "示例白鹭", "示例松果"), id), phone,
		fmt.Sprintf("user%d@example.com", id), fmt.Sprintf("000000%s%04d", birthday.Format("20060102"), id), g.token(),
		g.pick("普通", "普通", "白银", "黄金"), g.pick(birthday.Format(time.DateOnly), nil), created.Unix(), updated.Unix())
	g.add("addresses", id, id, g.pick(cities...), fmt.Sprintf("示例路%d号", id), phone,
		created.UTC().Format(time.DateTime), updated.UTC().Format(time.DateTime))
}

// addOrder adds an order with its items and log lines. A paid order also gets a payment, and a shipped order gets a review too.
func (g *generator) addOrder(day time.Time, number int) {
	id, user, total := fmt.Sprintf("%s%04d", day.Format("20060102"), number+1), g.randomID("users"), 0
	for line := range 1 + g.random.IntN(2) {
		product, quantity := g.randomID("products"), 1+g.random.IntN(3)
		total += quantity * g.prices[product-1]
		g.add("order_items", id, line+1, product, quantity, yuan(g.prices[product-1]))
	}
	created, status := g.timeWithin(day.Add(8*time.Hour), 14), g.pick(unpaid, paid, paid, shipped, shipped, shipped, cancelled)
	updated := g.timeWithin(created, 1)
	remark := g.pick(nil, nil, "", "请放在门口", "礼物 🎁，不要放价签")
	g.add("orders", id, user, status, yuan(total), remark, created.UnixMilli(), updated.UnixMilli())

	log := fmt.Sprintf("order_log_%02d", user%orderLogShards)
	g.add(log, g.nextID(log), id, "下单", created.Unix())
	if status == paid || status == shipped {
		g.add(log, g.nextID(log), id, "支付", updated.Unix())
		g.add("payments", "P"+id, id, g.pick("钱包", "银行卡", "礼品卡"), yuan(total), g.token(), updated.Format(millisLayout))
	}
	if status == shipped {
		g.add("reviews", g.nextID("reviews"), id, 3+g.random.IntN(3), g.pick("质量", "物流,服务", "质量,物流"),
			g.pick("很好", "包装结实，\n会再买", nil), g.timeWithin(updated, 1).Format(time.DateTime))
	}
}

// addViews adds a day's page views. Their IP addresses are in 192.0.2.0/24, which is reserved for documentation.
func (g *generator) addViews(day time.Time) {
	for range viewsPerDay {
		user := g.pick(g.randomID("users"), nil)
		page := g.pick("/", "/cart", fmt.Sprintf("/products/%d", g.randomID("products")))
		ip := fmt.Sprintf("192.0.2.%d", 1+g.random.IntN(254))
		g.add("page_views", user, page, ip, g.timeWithin(day.Add(8*time.Hour), 16).UnixMilli())
	}
}
