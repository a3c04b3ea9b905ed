"""Drives the vendor's Python client against the sandbox that the environment names."""

import datetime
import decimal
import unittest

import pandas
from odps import ODPS, errors, options
from odps.tunnel import TableTunnel

from read_table import as_text, connect, read_table

# A type, a value for PyODPS to write, and the text that must come back.
VALUES: list[tuple[str, object, str]] = [
    ("tinyint", -128, "-128"),
    ("smallint", 32767, "32767"),
    ("int", -(2**31), "-2147483648"),
    ("bigint", 2**63 - 1, "9223372036854775807"),
    ("float", 0.5, "0.5"),
    ("double", 0.1, "0.1"),
    ("decimal(38,18)", decimal.Decimal("-99999999999999999999.000000000000000001"), "-99999999999999999999.000000000000000001"),
    ("string", "订单\0😀", "订单\0😀"),
    ("varchar(2)", "订单", "订单"),
    ("char(2)", "ab", "ab"),
    ("binary", b"\0\xff", "00ff"),
    ("boolean", True, "true"),
    ("json", {"a": [1]}, '{"a": [1]}'),
    ("date", datetime.date(1, 1, 1), "0001-01-01"),
    ("datetime", datetime.datetime(9999, 12, 31, 23, 59, 59, 999000), "9999-12-31 23:59:59.999"),
    ("timestamp", pandas.Timestamp("1969-12-31 23:59:59.000000001"), "1969-12-31 23:59:59.000000001"),
    ("timestamp_ntz", pandas.Timestamp("2024-03-10 02:30:00.123456789"), "2024-03-10 02:30:00.123456789"),
]


class SandboxTest(unittest.TestCase):
    def setUp(self) -> None:
        self.odps: ODPS = connect()
        options.sql.settings = {
            "odps.sql.type.system.odps2": "true",
            "odps.sql.decimal.odps2": "true",
            "odps.sql.type.json.enable": "true",
        }

    def select(self, sql: str, tunnel: bool = True) -> list[list[object]]:
        with self.odps.execute_sql(sql).open_reader(tunnel=tunnel, limit=not tunnel) as reader:
            return [list(record.values) for record in reader]

    def test_every_type_comes_back(self) -> None:
        names = [f"c{i}" for i in range(len(VALUES))]
        table = self.odps.create_table("every", ", ".join(f"{name} {case[0]}" for name, case in zip(names, VALUES)))
        self.odps.write_table(table, [[case[1] for case in VALUES], [None] * len(VALUES)])
        self.odps.execute_sql("CREATE TABLE copied AS SELECT * FROM every")

        want = [{name: case[2] for name, case in zip(names, VALUES)}, dict.fromkeys(names)]
        downloaded = [dict(zip(names, map(as_text, record.values))) for record in self.odps.read_table("every")]
        self.assertEqual(want, downloaded)
        self.assertEqual(want, read_table(self.odps, "copied"))
        self.assertEqual([case[0] for case in VALUES], [column.type.name for column in table.table_schema.columns])

    def test_times_at_the_ends_of_the_calendar(self) -> None:
        times = ["0001-01-02 00:00:00", "1000-01-01 00:00:00.5", "1969-12-31 23:59:59.999999", "9999-12-31 23:59:59.999999999"]
        rows = ", ".join(f"(TIMESTAMP_NTZ '{time}', TIMESTAMP '{time}')" for time in times)
        self.odps.execute_sql(f"CREATE TABLE ends AS SELECT * FROM VALUES {rows} v (wall, instant)", hints={"odps.sql.timezone": "UTC"})
        self.assertEqual([{"wall": time, "instant": time} for time in times], read_table(self.odps, "ends"))

    def test_partitions(self) -> None:
        table = self.odps.create_table("daily", ("id bigint", "pt string, h string"), lifecycle=7, comment="订单")
        for day, ids in (("20240101", [1, 2]), ("20240102", [3]), ("20240102", [4])):
            with table.open_writer(partition=f"pt={day},h=00", create_partition=True) as writer:
                writer.write([[n] for n in ids])
        with table.open_writer(partition="pt=20240101,h=00", overwrite=True) as writer:
            writer.write([[5]])

        table.reload()
        self.assertEqual((7, "订单"), (table.lifecycle, table.comment))
        self.assertEqual([1, 2], [partition.record_num for partition in table.partitions])
        self.assertEqual([["20240101", 5], ["20240102", 7]], self.select(
            "SELECT pt, SUM(id) FROM daily WHERE h = '00' GROUP BY pt ORDER BY pt LIMIT 9"))
        table.delete_partition("pt=20240101,h=00")
        self.assertFalse(table.exist_partition("pt=20240101,h=00"))
        self.assertEqual([{"id": n, "pt": "20240102", "h": "00"} for n in "34"], read_table(self.odps, "daily"))

    def test_compression_ranges_and_columns(self) -> None:
        table = self.odps.create_table("packed", "id bigint, name string")
        with table.open_writer(compress_algo="zlib") as writer:
            writer.write([[n, f"n{n}"] for n in range(12000)])
        session = TableTunnel(self.odps).create_download_session("packed")
        with session.open_record_reader(11998, 2, compress=True, columns=["name"]) as reader:
            self.assertEqual(["n11998", "n11999"], [record["name"] for record in reader])
        self.assertEqual(12000, len(self.select("SELECT id FROM packed")))
        self.assertEqual(10000, len(self.select("SELECT id FROM packed", tunnel=False)))

    def test_lists_views_and_schemas(self) -> None:
        self.odps.create_table("listed_a", "id bigint")
        instance = self.odps.execute_sql("CREATE VIEW listed_b AS SELECT id FROM listed_a")
        self.odps.create_schema("ods")
        self.odps.create_table("listed_c", "id bigint", schema="ods")
        self.odps.write_table("listed_c", [[1]], schema="ods")

        self.assertEqual([("listed_a", False), ("listed_b", True)],
                         [(table.name, table.is_virtual_view) for table in self.odps.list_tables(prefix="listed")])
        self.assertEqual(["default", "ods"], [schema.name for schema in self.odps.list_schemas()])
        self.assertEqual([[1]], [record.values for record in self.odps.read_table("listed_c", schema="ods")])
        self.assertIn(instance.id, [listed.id for listed in self.odps.list_instances()])
        self.odps.delete_table("listed_a")
        self.assertFalse(self.odps.exist_table("listed_a"))

    def test_errors_reach_the_right_exception(self) -> None:
        self.odps.create_table("guarded", ("id bigint", "pt string"))
        self.assertRaises(errors.NoSuchTable, self.odps.execute_sql, "SELECT * FROM absent")
        self.assertRaises(errors.ParseError, self.odps.execute_sql, "SELECT FROM")
        self.assertRaisesRegex(errors.ODPSError, "full scan", self.odps.execute_sql, "SELECT * FROM guarded")
        self.assertRaises(errors.NoSuchObject, self.odps.get_table("absent").reload)

    def test_signatures(self) -> None:
        self.assertEqual("ALIYUN$sandbox", connect(region="cn-hangzhou").get_project().owner)
        stranger = ODPS(self.odps.account.access_id, "wrong", project=self.odps.project, endpoint=self.odps.endpoint)
        self.assertRaises(errors.SignatureNotMatch, lambda: stranger.get_project().reload())
