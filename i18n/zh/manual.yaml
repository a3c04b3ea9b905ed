"The manual has no page %s.": "使用手册中没有 %s 这一页。"
"Print a page of the manual, or list its pages": "显示使用手册的某一页，或列出目录"
"maxsync manual lists the pages.": "运行 maxsync manual 可以列出所有页面。"
"To read a page: maxsync manual %s": "阅读某一页：maxsync manual %s"
