package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gin-gonic/gin"
	"gorm.io/gorm"

	"github.com/maxsync/maxsync/app"
	"github.com/maxsync/maxsync/app/catalog"
	"github.com/maxsync/maxsync/app/services"
	"github.com/maxsync/maxsync/engine/plan"
	"github.com/maxsync/maxsync/engine/spec"
	"github.com/maxsync/maxsync/engine/value"
	"github.com/maxsync/maxsync/handlers"
	"github.com/maxsync/maxsync/handlers/session"
	"github.com/maxsync/maxsync/models"
	"github.com/maxsync/maxsync/runner"
)

func init() {
	register(suite{name: "catalog", title: "pages at 5,000 and 50,000 tables", run: runCatalog})
}

const (
	catalogCategories = 2000
	catalogColumns    = 30
	// rareTables is how many tables, at either size, have the column that one search looks for.
	rareTables = 5
)

var (
	englishWords = strings.Fields(`order user item shop pay refund coupon stock price amount count status type name code city region brand
		channel device event click visit cart gift point level score tax fee cost rate time day month source target
		owner team sale buyer seller goods batch route driver store bill account balance credit risk audit review label group task
		plan ticket`)
	chineseWords = strings.Fields(`订单 用户 商品 店铺 支付 退款 优惠 库存 价格 金额 数量 状态 类型 名称 编号 城市 地区 品牌 渠道 设备 事件 点击 访问 购物
		礼品 积分 等级 评分 税费 费用 成本 比率 时间 日期 月份 来源 目标 负责 团队 销售 买家 卖家 货物 批次 路线 司机 仓库 账单 账户 余额 信用 风险 审核 评价 标签`)
)

// catalogPage is a catalog page to time. shows is text that the page must contain, so that an error page is not timed by mistake.
type catalogPage struct{ name, path, shows string }

func searchPage(name, words, shows string) catalogPage {
	return catalogPage{"Search: " + name, "/catalog?search=" + url.QueryEscape(words), shows}
}

// catalogPages are the pages to time. Category 3 is the first one created and holds over half of the tables. Category 7 holds one
// in twenty.
var catalogPages = []catalogPage{
	{"The tree, 30 categories open", "/catalog/tree", "treeitem"},
	{"All tables", "/catalog", "data-table"},
	{"A category of half the tables", "/catalog/categories/3", "data-table"},
	{"A category of a twentieth", "/catalog/categories/7", "data-table"},
	searchPage("订单", "订单", "<mark>"),
	searchPage("one letter", "o", "<mark>"),
	searchPage("part of a name", "refu", "<mark>"),
	searchPage("two words", "coupon 金额", "<mark>"),
	searchPage("a rare column", "order_rebate", "<mark>"),
	searchPage("nothing found", "order_pays", "Nothing matches"),
	{"Search: 订单 in the smaller category", "/catalog/categories/7?search=" + url.QueryEscape("订单"), "<mark>"},
}

// filledCatalog is a console with a generated catalog, called in process. Its runner is never started, so no refresh disturbs the
// timing.
type filledCatalog struct {
	http.Handler
	queries int
	// filling is how long it took to store, categorize and index the catalog's tables.
	filling time.Duration
}

func runCatalog(ctx context.Context, b *bench) error {
	sizes := []int{b.scaled(5000), b.scaled(50000)}
	var consoles []*filledCatalog
	for _, size := range sizes {
		console, err := b.catalog(app.AsOperator(ctx), size)
		if err != nil {
			return err
		}
		consoles = append(consoles, console)
	}
	b.say("Tables of %d columns with Chinese comments, in %d categories, on SQLite. Each time is the median for a whole page. "+
		"Storing, indexing and filing %d tables took %.0f s.", catalogColumns, catalogCategories, sizes[1], consoles[1].filling.Seconds())
	var rows [][]string
	var worstGrowth, slowest, extraQueries float64
	for _, page := range catalogPages {
		ms, queries, err := timePage(ctx, page, consoles, 15*b.rounds)
		if err != nil {
			return err
		}
		rows = append(rows, []string{
			page.name, format("%.1f", ms[0]), format("%.1f", ms[1]), format("%.2fx", ms[1]/ms[0]), format("%d, %d", queries[0], queries[1]),
		})
		worstGrowth, slowest = max(worstGrowth, ms[1]/ms[0]), max(slowest, ms[1])
		extraQueries = max(extraQueries, float64(queries[1]-queries[0]))
	}
	b.table([]string{"Page", format("ms at %d", sizes[0]), format("ms at %d", sizes[1]), "Growth", "Queries"}, rows)
	b.targets(
		atMost("Worst growth in time, for ten times the tables", "%.2fx", worstGrowth, 2),
		atMost("Slowest page", "%.1f ms", slowest, 50),
		atMost("Further queries in a page, for ten times the tables", "%.0f", extraQueries, 0))
	return nil
}

// timePage returns a page's median time and its database query count on each console. The consoles alternate, so that background
// load affects both alike.
func timePage(ctx context.Context, page catalogPage, consoles []*filledCatalog, rounds int) (ms []float64, queries []int, err error) {
	var open []string
	for id := range 30 {
		open = append(open, fmt.Sprint(3+id))
	}
	times := make([][]float64, len(consoles))
	for range rounds {
		for i, console := range consoles {
			request, answer := httptest.NewRequestWithContext(ctx, http.MethodGet, page.path, nil), httptest.NewRecorder()
			request.AddCookie(&http.Cookie{Name: "maxsync_open", Value: strings.Join(open, ".")})
			began := time.Now()
			console.queries = 0
			console.ServeHTTP(answer, request)
			times[i] = append(times[i], time.Since(began).Seconds()*1000)
			if answer.Code != http.StatusOK || !strings.Contains(answer.Body.String(), page.shows) {
				return nil, nil, fmt.Errorf("%s answered %d, without %s", page.path, answer.Code, page.shows)
			}
		}
	}
	for i, console := range consoles {
		ms, queries = append(ms, median(times[i])), append(queries, console.queries)
	}
	return ms, queries, nil
}

func (b *bench) catalog(ctx context.Context, tables int) (*filledCatalog, error) {
	db, err := models.Open(ctx, models.Options{Dir: filepath.Join(b.dir, fmt.Sprint("catalog", tables))})
	if err != nil {
		return nil, err
	}
	b.cleanup(func() { _ = db.Close() })
	runs, err := runner.New(ctx, db)
	if err != nil {
		return nil, err
	}
	service, began := services.New(app.New(db, runs)), time.Now()
	connection, err := service.Connections().Save(ctx, app.ConnectionEdit{Definition: spec.Connection{
		Name: "warehouse", Type: spec.MaxCompute, Endpoint: "http://127.0.0.1/never-called", Project: "ods",
		AccessKeyID: "none", AccessKeySecret: "none",
	}})
	if err != nil {
		return nil, err
	}
	if err := fillCatalog(ctx, db, connection, tables, catalogCategories); err != nil {
		return nil, err
	}
	gin.SetMode(gin.ReleaseMode)
	router, sessions := gin.New(), session.New(service, db.Sessions(), false)
	router.Use(sessions.Load, func(c *gin.Context) { c.Request = c.Request.WithContext(app.AsOperator(c.Request.Context())) })
	handlers.Mount(router, service, sessions)
	console := &filledCatalog{Handler: router, filling: time.Since(began)}
	count := func(tx *gorm.DB) {
		if !tx.DryRun {
			console.queries++
		}
	}
	callbacks := db.Read(ctx).Callback()
	return console, errors.Join(callbacks.Query().Register("count", count), callbacks.Row().Register("count", count))
}

// fillCatalog stores generated tables as a catalog refresh would, and then spreads them evenly over the categories.
func fillCatalog(ctx context.Context, db *models.DB, connection models.Connection, size, categories int) error {
	random, byCategory := rand.New(rand.NewPCG(1, 2)), make([][]int64, categories)
	for first := 0; first < size; first += catalog.RefreshBatch {
		var shapes []plan.TargetTable
		var names []string
		for n := first; n < min(first+catalog.RefreshBatch, size); n++ {
			shape := catalogShape(random, n, n%max(size/rareTables, 1) == 0)
			shapes, names = append(shapes, shape), append(names, shape.Name)
		}
		err := db.Tx(ctx, func(tx *gorm.DB) error {
			tables, err := models.EnsureTables(tx, connection.ID, names...)
			for _, table := range tables {
				category := int(table.ID) % categories
				byCategory[category] = append(byCategory[category], table.ID)
			}
			return errors.Join(err, models.StoreShapes(tx, tables, shapes, time.Now()))
		})
		if err != nil {
			return err
		}
	}
	return db.Tx(ctx, func(tx *gorm.DB) error { return fillTree(tx, byCategory) })
}

// fillTree creates a category for each list of table ids, and puts those tables in it. The tree has ten categories at the top, and
// ten inside each.
func fillTree(tx *gorm.DB, byCategory [][]int64) error {
	var paths []spec.CategoryPath
	for n, tables := range byCategory {
		path := spec.CategoryPath{fmt.Sprint(chineseWords[n%len(chineseWords)], n)}
		if n >= 10 {
			path = slices.Concat(paths[n/10-1], path)
		}
		paths = append(paths, path)
		id, err := models.EnsureCategory(tx, path)
		if err := errors.Join(err, models.FileTables(tx, id, tables...)); err != nil {
			return err
		}
	}
	return nil
}

func catalogShape(random *rand.Rand, n int, rare bool) plan.TargetTable {
	pair := func(words []string, between string) string {
		return words[random.IntN(len(words))] + between + words[random.IntN(len(words))]
	}
	shape := plan.TargetTable{
		Name:    fmt.Sprintf("%s_%s_%d", []string{"ods", "dwd", "dws", "ads"}[n%4], pair(englishWords, "_"), n),
		Comment: pair(chineseWords, "") + "表",
		Owner:   fmt.Sprint("team", n%20), Bytes: random.Int64N(1 << 34), Modified: time.Now(),
	}
	for range catalogColumns {
		column := plan.TargetColumn{Name: pair(englishWords, "_"), Type: value.Type{Kind: value.String}, Comment: pair(chineseWords, "")}
		shape.Columns = append(shape.Columns, column)
	}
	if rare {
		shape.Columns[0].Name = "order_rebate"
	}
	return shape
}
