package sensitive

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNamesAndComments(t *testing.T) {
	var screen Screen
	for want, texts := range map[Kind]string{
		Credential: "password|PasswordHash|user_pwd|access_token|api_key|salt|session_key|passwd_answer|sessionId|密码摘要|微信登录会话KEY|" +
			"session_data|activation_key|prev_pass2|otp_code|v3密钥",
		Identity: "id_card|idCardNo|sfzh|shenfenzheng|idcard_front|身份证号（加密）",
		Bank:     "bank_card_no|yhkh|alipay_account|account_number|银行卡号|收款二维码",
		Phone:    "phone|contact_phone2|mobileNo|telephone|backup_phone|mobiles|contact_number|lxdh|手机号|收件人电话|Customer phone number, with country code",
		Email:    "email|e_mail|email_addr|email_to_address|mail|用户邮箱",
		Address:  "shipping_address|payment_address_1|address|address_street|公司地址|详细地址|收货具体地址",
		Name:     "real_name|receiver_name|idcard_name|consignee|xm|收货人|身份证姓名|bank_account_name|customers_name|billing_name|公司联系人",
		Birthday: "birthday|date_of_birth|出生日期",
		Account:  "weixin_openid|unionId|qq|微信号",
		Location: "home_lat",
		"": "id|name|phone_model|is_mobile|email_verified|token_count|address_id|ip_address|hotel|password_changed_by|microphone_type|" +
			"sort_key|order_no|product_name|lat|detail_mobile_html|手机型号|是否绑定手机|地址编号|来源地址|支付方式：银行卡|密码错误次数|订单号|会员卡号|" +
			"key|code|data|公司名称|推广卡号|address_format",
	} {
		for text := range strings.SplitSeq(texts, "|") {
			assert.Equal(t, want, screen.Judge(Column{Name: text, Class: Text}).Kind, text)
			assert.Equal(t, want, screen.Judge(Column{Name: "c1", Comment: text, Class: Text}).Kind, text)
		}
	}
}

func TestTheTypeTheTableAndTheCommentCount(t *testing.T) {
	for _, c := range []struct {
		table, name, typeName, comment string
		want                           Kind
	}{
		{"t", "mobile", "bigint", "", Phone}, {"t", "mobile", "tinyint(1)", "", ""}, {"t", "total_token", "int", "", ""},
		{"t", "password", "datetime", "", ""}, {"t", "birthday", "date", "", Birthday}, {"t", "perk_birthday", "int", "是否有生日特权", ""},
		{"t", "address", "varchar(99)", "链接地址", ""}, {"t", "contact_id", "int", "联系电话", ""},
		{"user_address_07", "name", "varchar(9)", "", Name}, {"user_level", "name", "varchar(9)", "", ""},
		{"coupon_user", "name", "varchar(9)", "优惠券名称", ""}, {"t", "return_address", "varchar(99)", "返回地址", ""},
		{"api", "key", "text", "", Credential}, {"user_tokens", "code", "text", "", Credential},
		{"session", "data", "text", "", Credential},
		{"user", "code", "text", "", ""}, {"session", "name", "text", "", ""},
		{"t", "c", "text", "用户姓名--例如张三", Name}, {"t", "c", "text", "手机号 用于登录", Phone}, {"t", "c", "text", "微信 openid", Account},
		{"user_address", "lng", "decimal(13,10)", "", Location}, {"region", "lng", "decimal(13,10)", "", ""},
	} {
		column := Column{Table: c.table, Name: c.name, Comment: c.comment, Class: ClassOf(c.typeName)}
		assert.Equal(t, c.want, new(Screen).Judge(column).Kind, c)
	}
}

func TestValues(t *testing.T) {
	for values, want := range map[string]string{
		"13812345678|+86 138-1234-5678||0":        "c: Phone number, in 2 of 2 sampled values",
		"11010519491231002X":                      "c: Identity document, in 1 of 1 sampled values",
		"110105194912310021":                      "",
		"4111111111111111|6200000000000005":       "c: Bank card or account, in 2 of 2 sampled values",
		"4111111111111111|4111111111111112":       "",
		"1710000000000|1710000000|20240310000001": "",
		"ann@example.com|n/a":                     "c: E-mail address, in 1 of 2 sampled values",
		"$2a$10$" + strings.Repeat("x", 53):       "c: Password or secret, in 1 of 1 sampled values",
		"请打13812345678|[INFO] ok|fine":            "c: Text with personal details, in 1 of 3 sampled values",

		`{"receiver":{"name":"a"},"items":[{"name":"b","n":13812345678}]}`: "c.items.n: Phone number, in 1 of 1 sampled values; c.receiver.name: Person's name, by its name",
		`{"raw":"{\"idCard\":\"1\"}","cut":"sho`:                           "c.raw.idCard: Identity document, by its name",
		`{"13812345678":{"pwd":"x"}}`:                                      "c.*.pwd: Password or secret, by its name",
	} {
		sample := NewSample("c")
		for value := range strings.SplitSeq(values, "|") {
			sample.Add([]byte(value))
		}
		var got []string
		for _, finding := range new(Screen).Findings(sample) {
			got = append(got, fmt.Sprint(finding.Column, ": ", finding.Reason()))
		}
		assert.Equal(t, want, strings.Join(got, "; "), values)
	}
}
