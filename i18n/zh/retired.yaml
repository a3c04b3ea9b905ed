# Sentences that MaxSync no longer says, but that stored logs still hold.
"Copy the target without its excluded columns": "复制目标表（不含已排除的字段）"
"Any times that the view %s works out itself, such as with FROM_UNIXTIME or DATE, are at %s all year. The job's own filter follows %s.": "视图 %s 自行计算的时间（例如用 FROM_UNIXTIME 或 DATE）全年均按 %s 计算。任务自己的过滤条件仍按 %s 计算。"
"The target holds no excluded column, so there is nothing to rebuild.": "目标表中没有已排除的字段，无需重建。"
"%s differs from the file of that name that was loaded before. All of it is added, so the rows that they share are in the table twice.": "%s 与之前加载过的同名文件不同。整个文件都会追加，因此两者相同的行在表中会出现两次。"
"%s has been edited since it was loaded, so adding it would double the rows that stayed the same. Nothing was added.": "%s 在加载之后被修改过，追加它会使未改动的行重复。未追加任何数据。"
"Put it back as it was and add the new rows at its end, or use mode replace. If all of its rows are new, agree to add changed files.": "请恢复原样并把新行加在末尾，或改用 replace 模式。如果其中全是新行，请同意追加已修改的文件。"
"%s has been edited since it was loaded. The load will ask before it doubles the rows that stayed the same.": "%s 在加载之后被修改过。追加它会使未改动的行重复，因此加载前会先征求同意。"
"%s has several sheets (%s), and only the first is loaded. Choose another by its name (sheet).": "%s 有多个工作表（%s），只加载第一个。可按名称选择其他工作表（sheet）。"
