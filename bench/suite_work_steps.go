package main

import "context"

// workStages returns the steps of the suite "work". Their order matters: later steps use the tables and files that earlier steps
// create.
func workStages(changeSources func(context.Context, *install) error) []stage {
	return []stage{
		{title: "First runs", steps: []step{
			{paged, "plan merge", "CREATE TABLE"},
			{paged, "plan mongo", "CREATE TABLE"},
			{whole, "run replace --wait", "{rows} written"},
			{whole, "run append --wait", "{rows} written"},
			{whole, "run window --date 20241230 --wait", "succeeded"},
			{whole, "run merge --wait", "{rows} written"},
			{whole, "run mongo --wait", "{documents} written"},
			{whole, "exec {job.json}", "{rows} written"},
			{whole, "verify replace", "1 compared, 0 different"},
		}},
		{title: "Later runs", before: changeSources, steps: []step{
			{paged, "run window --date 20241231 --wait", "succeeded"},
			{paged, "backfill window --from 20241201 --to 20241203 --dates all", "3 of 3 succeeded"},
			// A merge compares every key with the source's.
			{whole, "run merge --wait", "succeeded"},
			{whole, "run mongo --wait", "succeeded"},
			{whole, "verify merge", " 0 different"},
			{paged, "verify merge --from 20241225 --to 20241231", "7 compared, 0 different"},
			{whole, "verify window --repair", "repaired"},
			{whole, "verify mongo", " 0 different"},
		}},
		{title: "Downloads and loads", steps: []step{
			{whole, "catalog refresh", "up to date"},
			{whole, "catalog download replace_target {dir}/rows.csv", "saved"},
			{whole, "catalog download replace_target {dir}/rows.xlsx", "saved"},
			{whole, "/catalog/tables/sandbox.replace_target/file?format=excel-csv", "seen_at"},
			{whole, "catalog download merge_target {dir}/days.csv", "saved"},
			{paged, "catalog download merge_target {dir}/day.csv --partition pt=20241231", "saved"},
			{whole, `query "SELECT * FROM replace_target"`, "of {rows} rows"},
			{whole, "/queries/1/file?format=csv", "seen_at"},
			{whole, "upload {dir}/rows.csv --connection sandbox --table from_csv --preview", "CREATE TABLE"},
			{whole, "upload {dir}/rows.csv --connection sandbox --table from_csv", "{rows} written"},
			{whole, "upload {dir}/rows.xlsx --connection sandbox --table from_xlsx", "{rows} written"},
			{whole, "upload {dir}/events.jsonl --connection sandbox --table from_jsonl", "{lines} written"},
		}},
		{title: "Pages about a table", repeats: 3, steps: []step{
			{paged, "/jobs/merge/preview", "created_at"},
			{paged, "/api/v1/jobs/window/plan", "created_at"},
			{paged, "/api/v1/connections/bench/source-table?table={source}", "seen_at"},
			{paged, "/api/v1/connections/sandbox/target-tables/merge_target", "seen_at"},
			{paged, "/catalog/tables/sandbox.merge_target/ddl", "CREATE TABLE"},
			{paged, "/catalog/tables/sandbox.merge_target/lineage", "{source}"},
			{paged, "/catalog/tables/sandbox.merge_target/partitions", "20241231"},
			{paged, "/catalog/tables/sandbox.merge_target/preview", "seen_at"},
			{paged, "/catalog/tables/sandbox.replace_target/preview", "seen_at"},
			{paged, "/catalog/tables/sandbox.merge_target/download", "20241231"},
			{paged, "/queries/1", "seen_at"},
			{paged, "/api/v1/queries", "replace_target"},
			{paged, "/api/v1/backfills/1", "succeeded"},
			{whole, "catalog partitions merge_target", "pt=20241231"},
		}},
		{title: "A whole database", steps: []step{
			{whole, "plan all", "CREATE TABLE"},
			{whole, "run all --wait", "succeeded"},
			{whole, "verify all", "succeeded"},
			{whole, "POST /migrations/all/edit", "t0000_data"},
		}},
		{title: "Pages about a database", repeats: 1, steps: []step{
			{whole, "/connections/{database}/tables", "t0000_data"},
			{whole, "/api/v1/connections/{database}/source-tables", "t0000_data"},
			{whole, "/connections/sandbox/tables", "ods_t0000_data"},
			{whole, "/api/v1/connections/sandbox/target-tables", "ods_t0000_data"},
			{paged, "/api/v1/migrations/all", "succeeded"},
			{paged, "/new/migration", "<form"},
			{paged, "/migrations/all", "t0000_data"},
			// The migration's definition includes the edits made to each of its jobs, so it reads them all.
			{whole, "/migrations/all/definition", "ods_"},
			{paged, "/migrations/all/backfill", "<form"},
			{whole, "/migrations/all/columns.xlsx", "PK"},
			// Each page of the wizard plans all the tables, since their targets' names may clash.
			{whole, "/migration-drafts/1/columns/table?table=t0000_data", "field_5"},
			{whole, "/migration-drafts/1/strategy/table?table=t0000_data", "updated_at"},
			{whole, "/migration-drafts/1/target", "ods_"},
			{whole, "/migration-drafts/1/tables.sql", ""},
		}},
	}
}
