"%s is not a number.": "%s 不是数字。"
"The body is not the JSON that this route takes.": "请求体不是此接口所需的 JSON。"
"The query string is not what this route takes.": "查询参数不符合此接口的要求。"
"The body can hold at most %d keys and values.": "请求体最多包含 %d 个键和值。"
