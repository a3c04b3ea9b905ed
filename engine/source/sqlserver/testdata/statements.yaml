# What TestStatements sends: a seek for the end of a range, a sample, the rest of a range, and a read by key within spans.
- |-
  SELECT CAST([code] AS varbinary(8000)) AS [#1], [made]
  FROM [sales].[or]]ders]
  ORDER BY [code], [made]
  OFFSET 62499 ROWS FETCH NEXT 1 ROWS ONLY
- |-
  SELECT TOP (1) [made], CAST([code] AS varbinary(8000)) AS [#2]
  FROM [sales].[or]]ders]
  ORDER BY [code], [made]
- |-
  SELECT [made], CAST([code] AS varbinary(8000)) AS [#2]
  FROM [sales].[or]]ders]
  WHERE ([code] > CAST(0xff AS varchar(8000)) OR [code] = CAST(0xff AS varchar(8000)) AND [made] > CAST(N'2024-03-10T02:30:00.187' AS datetime))
  ORDER BY [code], [made]
- |-
  SELECT [made]
  FROM [sales].[or]]ders]
  WHERE [made] IN (CAST(N'2024-03-10T02:30:00.003' AS datetime))
    AND ([made] >= CAST(N'2024-03-10T00:00:00' AS datetime) OR [made] IS NULL)
