"""PyODPS's upsert client judges the sandbox's protocol and its check of buckets, which in turn judge MaxSync's client."""

import datetime
import decimal
import unittest
from collections.abc import Callable, Sequence
from unittest import mock

import pandas
from odps import ODPS, errors, options
from odps.tunnel import CompressOption, TableTunnel, TableUpsertSession, hasher

from read_table import connect

# Each type that MaxSync takes in a key, and the nth value of it.
KEYS: dict[str, Callable[[int], object]] = {
    "tinyint": lambda n: n,
    "smallint": lambda n: n * 1001,
    "int": lambda n: n * 70_000_001,
    "bigint": lambda n: n * 300_000_000_000_000_001,
    "boolean": lambda n: n % 2 == 0,
    "string": lambda n: f"order-{n}" * (n % 5),
    "varchar(9)": str,
    "decimal(18,4)": lambda n: decimal.Decimal(n * 1_000_000_000_025) / 100,
    "date": lambda n: datetime.date(1970, 1, 1) + datetime.timedelta(days=n * 999),
    "datetime": lambda n: datetime.datetime(2024, 3, 10) + datetime.timedelta(milliseconds=n * 9_999_500),
    "timestamp": lambda n: pandas.Timestamp("2024-03-10") + pandas.Timedelta(n * 1_234_567_891, "ns"),
}
NUMBERS = range(-30, 30)
Rows = Sequence[Sequence[object]]


class UpsertTest(unittest.TestCase):
    def setUp(self) -> None:
        self.odps: ODPS = connect()
        self.tunnel = TableTunnel(self.odps)
        options.sql.settings = {"odps.sql.type.system.odps2": "true", "odps.sql.decimal.odps2": "true"}

    def create(self, name: str, key_type: str, rest: str = "") -> str:
        self.odps.execute_sql(
            f"CREATE TABLE {name} (k {key_type} NOT NULL, n BIGINT NOT NULL, note STRING, PRIMARY KEY (k, n)) {rest}"
            " TBLPROPERTIES ('transactional' = 'true', 'write.bucket.num' = '13')"
        )
        return name

    def select(self, sql: str) -> list[list[object]]:
        with self.odps.execute_sql(sql).open_reader(tunnel=True) as reader:
            return sorted(list(record.values) for record in reader)

    def send(self, table: str, puts: Rows, deletes: Rows = (), **settings: object) -> TableUpsertSession:
        session = self.tunnel.create_upsert_session(table, **settings)
        with session.open_upsert_stream(compress="compress_option" in settings) as stream:
            for row in puts:
                stream.upsert(session.new_record(row))
            for row in deletes:
                stream.delete(session.new_record(row))
        return session

    def test_each_type_of_key_reaches_its_bucket(self) -> None:
        for number, (key_type, key) in enumerate(KEYS.items()):
            with self.subTest(key_type):
                table = self.create(f"keyed_{number}", key_type)
                self.send(table, [[key(n), n, "a"] for n in NUMBERS], slot_num=3).commit()
                self.assertEqual([[len(NUMBERS)]], self.select(f"SELECT COUNT(*) FROM {table}"))

    def test_the_last_record_wins_and_shows_at_the_commit(self) -> None:
        table = self.create("changing", "string", "PARTITIONED BY (pt STRING)")
        self.assertRaises(errors.NoSuchPartition, self.send, table, [], partition_spec="pt=a")
        self.odps.execute_sql("INSERT INTO changing PARTITION (pt = 'a') VALUES ('x', 1, 'old'), ('y', 1, 'old'), ('z', 1, 'old')")
        query = "SELECT k, note FROM changing WHERE pt = 'a'"
        puts = [["x", 1, "first"], ["x", 1, "last"], ["w", 1, "brief"]]
        session = self.send(table, puts, [["y", 1, None], ["w", 1, None]], partition_spec="pt=a", compress_option=CompressOption())
        self.send(table, [["z", 1, "aborted"]], partition_spec="pt=a").abort()
        self.assertEqual([["x", "old"], ["y", "old"], ["z", "old"]], self.select(query))
        session.commit()
        self.assertEqual([["x", "last"], ["z", "old"]], self.select(query))
        self.assertRaises(errors.ODPSError, self.tunnel.create_download_session, table, partition_spec="pt=a")
        self.assertRaises(errors.ODPSError, self.tunnel.create_upload_session, table, partition_spec="pt=a")

    def test_its_two_hashers_disagree_beyond_ascii_and_a_wrong_bucket_is_refused(self) -> None:
        table = self.create("chinese", "string")
        rows = [[f"订单{n}", n, None] for n in NUMBERS]
        self.send(table, rows)
        with mock.patch("odps.tunnel.io.writer.RecordHasher", hasher.RecordHasher):
            self.assertRaisesRegex(errors.ODPSError, "was sent to bucket", self.send, table, rows)
