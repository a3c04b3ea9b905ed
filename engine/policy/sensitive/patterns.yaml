# What makes a column look sensitive. Each entry is a regular expression. The kinds are tried in this order.
#
# Names and comments are judged as lower-case words with one space between them: contactPhone2 is "contact phone 2". Of a
# comment only the first clause counts. A pattern must match the end, so that phone_model and 手机型号 do not.

# These may follow the telling word, as in mobile_no and 密码摘要.
variants: ["no", nr, num, number, hash, hashed, md, sha, enc, encrypt, encrypted, cipher, plain, bak, backup, old, new, tmp, temp, list, '\d+']
chinese_variants: [号码, 号, 码, 摘要, 哈希, 密文, 加密, 值]

# A name or comment like this is of a switch.
flags: ['^(is|has|need|needs|use|show|allow|enable|whether) ', 是否, 开关$]
# A name like this is about a sensitive thing, whatever its comment says. With a number, so is one that ends in id.
about: [' (time|at|status|state|type|flag|count|times|verified|switch|template|tpl|length|prefix|model|brand)$']
# The tables in which a bare name, or a pair of coordinates, is a person's.
people: &people ['(users?|members?|customers?|clients?|employees?|staffs?|persons?|people|contacts?|students?|patients?|drivers?|address(es)?|consignee|orders?|invoices?)( (info|profile|detail|base))?$']

kinds:
  - kind: credential
    numbers: ['\w*pass(word|wd|phrase|code)', '\w*pwd', mima, '(pay|login|card) pin', cvv, cvc, 密码, 口令]
    ends:
      - (secret|salt|token|credentials?|jwt|otp|totp|cookie)
      - (api|access|secret|private|app|session|sess|sign|signing|auth|aes|encrypt|encryption|mch|pay|client|rsa|secure|activation|reset) ?(key|secret|token)
      - (session|sess) ?(id|data)
      - (pass(word|wd)?|pwd|security|secret) (answer|question)
      - (verify|verification|sms|auth|reset|activation|recovery|otp|mfa) ?code|captcha
      - (user|login|admin|pay|smtp|mail|db|prev|previous|old|new) pass
      - 令牌|密钥|秘钥|私钥|盐值|盐|盐加密|密保(问题|答案)?|验证码|会话 ?(key|id)
    whole: [pass]
    tables: ['(api|api keys?|tokens?|sessions?|secrets?|captchas?|(sms|verify|verification) codes?)$']
    in_tables: [key, code, data, payload, value]
    values:
      - {pattern: '(\{\w+\})?\$(2[abxy]?|argon2i?d?|[156]|apr1|[PH]|scrypt|pbkdf2[\w-]*)\$\S{20,}'}
      - {pattern: 'pbkdf2[_:]\S{20,}|\*[0-9A-F]{40}|\{S?SHA\d*\}\S{20,}'}
      - {pattern: 'eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*'}

  - kind: identity
    numbers:
      - id ?card ?(no|num|number|code)?|id ?(no|num|number)|identity ?(no|number|card|code)|(cert|certificate) ?no|cert number
      - sfzh?m?|shen ?fen ?zheng( ?hao)?|zjhm|ssn|social security|(national|citizen|resident) id
      - 身份证件?|证件号|护照|社保号|社保卡|驾驶证|驾照
    ends:
      - passport|drivers? licen[cs]e|(licen[cs]e|car) plate|plate (no|number)
      - (id ?card|identity|sfz) (front|back|face|reverse|hand|img|image|images|pic|photo)( (img|image|pic|photo|url))?
      - 身份证(正面|反面|背面|人像面|国徽面)?(照|照片|图片|图)?|车牌
    values:
      - {pattern: '[1-8]\d{5}(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])\d{3}[\dXx]', check: gb11643}

  - kind: bank
    numbers:
      - (bank|credit|debit) ?card|card ?(no|num|number)|cc (num|number)|bank ?(account|acct|no)|account number|yhkh?|yhzh|yin ?hang ?ka( ?hao)?|ka ?hao
      - 卡号|银行卡|银行[账帐][号户]|开户[账帐]号|(收款|提现)[账帐][号户]
    ends: ['iban|(alipay|paypal)( (account|code))?', '支付宝([账帐][号户])?|收款(二维)?码']
    unless: ['(member|vip|gift|coupon) card', 会员卡|礼品卡|充值卡|卡密|推广|分销]
    values:
      - {pattern: '(62\d{14,17}|(4\d|5[1-5])\d{14}|3[47]\d{13})', check: luhn, share: 0.8}

  - kind: phone
    numbers:
      - \w*phone(s|no|num|number)?|mobile(s|no|num|number)?|tel|telno|msisdn|fax|(contact|cell) (no|num|number|way)
      - shou ?ji( ?hao)?( ?ma)?|sjhm?|dian ?hua|lxdh|dhhm|lxfs
      - 手机|电话|座机|固话|传真|联系方式
    unless: ['(micro|head|ear|i)phone', '(html|content|detail|logo|image|img|banner|url|template|theme) mobile', 手机端]
    values:
      - {pattern: '(\+?86[ -]?)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}'}

  - kind: email
    ends: ['e ?mail(s|ed)?( (to|from))?( ?(address|addr))?|mail( ?(address|addr|box))?|you ?xiang|dzyx', '邮箱(地址|[账帐]号)?|电子邮件(地址)?|邮件地址']
    unless: ['(free|send) mail', 包邮]
    values:
      - {pattern: '[\w.+-]+@[\w-]+(\.[\w-]+)*\.[A-Za-z]{2,}'}

  - kind: address
    ends:
      - (home|street|billing|bill|ship|shipping|delivery|receiver?|recipient|consignee|sender|detail|detailed|full|contact|user|member|customer|buyer|return) ?(address|addr)
      - (payment|invoice|company|office|work|shop|store|mailing|postal|residential|residence|registered|permanent|pickup) ?(address|addr)
      - (address|addr) (detail|details|info|line|street)|xxdz|shdz|jtzz|lxdz|zhu ?zhi
      - 住址|门牌|(详细|具体|收货|收件|收件人|收货人|发货|寄件|寄件人|配送|家庭|居住|户籍|联系|通讯|通信|邮寄|用户|客户|退货|取货|公司|单位|办公|经营|门店|店铺|仓库)地址
    whole: [address, addr, street, 'di ?zhi', 地址]
    unless: ['(^| )(ip|url|uri|mac|link|host|server)( |$)', 链接|网址|图片|文件|接口|访问|请求|主机|服务器|跳转|返回]

  - kind: name
    ends:
      - (real|true|full|first|middle|last|given|family|maiden|legal) ?name|surname|xing ?ming|zsxm|lxr|shr
      - (receiver?|recipient|consignee|contacts?|sender|buyer|customers?|payer|payee|holder|id ?card|identity|passenger|patient|student|employee) ?(name|man|person)
      - (staff|teacher|doctor|guardian|applicant|spouse|billing|(bill|ship|mail|email) (to|from)|bank (account|card)) ?name|(shop|store|account|card|cc) (owner|holder)
      - consignee|link ?man|legal person|card ?holder
      - 姓名|(收货|收件|收票|发货|寄件|联系|开户|持卡|收款|负责|监护|提货|取货)人(名称|名字)?|法人(代表)?|开户名|银行卡?[账帐]?户名
    whole: [xm, receiver, recipient]
    tables: *people
    in_tables: [name]
    unless: ['(file|class|table|menu|path|goods|product|category|dept|area|region) (full )?name', '(商品|分类|公司|企业|店铺|券|活动|标签|等级|角色)(名|全称|简称)|别名']

  - kind: birthday
    times: true
    numbers: ['birth ?(day|date)?|date of birth|dob|csrq|sheng ?ri', '生日|出生(日期|年月日?|时间)']

  - kind: account
    numbers: [qq]
    ends:
      - \w*open ?id|\w*union ?id|(weixin|wechat|wx|weibo|msn|skype|wangwang|douyin|facebook)( ?(id|account))?|payer ?id|imei|idfa|oaid
      - 微信(号|[账帐]号)|旺旺

  - kind: location
    fractions: true
    tables: *people
    in_tables: ['(\w+ )?(lat|lng|lon|latitude|longitude)', 经度, 纬度, 经纬度]
    ends: ['(home|user|receiver|delivery|address) (lat|lng|lon|latitude|longitude)']
