package maxcompute

import (
	"cmp"
	"net/http"

	"github.com/maxsync/maxsync/fault"
	"github.com/maxsync/maxsync/i18n"
)

// advisor turns the service's errors into faults that say what to do.
type advisor struct {
	project, schema string
	// machineKeys is set if requests are signed with the machine's own credentials, and not with keys that an admin has entered.
	machineKeys bool
}

// explain converts the service's error to a fault with advice. It checks error codes first, because HTTP statuses are
// undocumented.
func (a advisor) explain(r *refusal) *fault.Error {
	explained := cmp.Or(a.explainMachineKeys(r), explainLogin(r), a.explainAccess(r),
		explainSQL(r), explainTunnel(r), a.explainMissing(r), explainStatus(r))
	return explained.WithCode(cmp.Or(r.number(), r.Code)).WithCause(r)
}

func (r *refusal) unauthorized() bool {
	return r.is("Unauthorized") || r.status == http.StatusUnauthorized
}

func (r *refusal) blamesClock() bool {
	return r.is("RequestTimeTooSkewd", "RequestTimeTooSkewed") || (r.unauthorized() && r.says("skew", "request time"))
}

func (r *refusal) blamesToken() bool {
	return r.is("AuthenticationRequestExpired", "SecurityTokenExpired", "InvalidSecurityToken") || (r.unauthorized() && r.says("token"))
}

func explainLogin(r *refusal) *fault.Error {
	unauthorized := r.unauthorized()
	switch {
	case r.blamesClock():
		return fault.New(fault.Login, "MaxCompute refused the request because this machine's clock is wrong.").
			WithFix("Whoever runs MaxSync must set its clock; it may be off by 15 minutes at most.")
	case r.blamesToken():
		return fault.New(fault.Login, "The STS token has expired or is not valid.").
			WithFix("An admin can enter a new token and its keys on the connection's page.")
	case r.is("SignatureNotMatch", "ODPS-0410042") || (unauthorized && r.says("signature")):
		return fault.New(fault.Login, "The AccessKey secret does not match the AccessKey ID.").
			WithFix("An admin can enter the secret again on the connection's page.")
	case r.is("InvalidAccessKeyId", "ODPS-0410051"),
		unauthorized && r.says("accesskeyid", "accessid", "access id", "access key", "accesskey id"):
		return fault.New(fault.Login, "MaxCompute does not know this AccessKey ID.").
			WithFix("Check in the RAM console that the key exists and is enabled, then enter it on the connection's page.")
	case unauthorized && !r.is("ODPS-0420095", "NoPermission"):
		return fault.New(fault.Login, "MaxCompute refused the keys.").WithFix("An admin can enter them on the connection's page.")
	}
	return nil
}

func (a advisor) explainAccess(r *refusal) *fault.Error {
	switch {
	case !r.is("ODPS-0420095", "ODPS-0130013", "AccessDenied", "NoPermission"):
		return nil
	case r.says("[4002]"):
		return fault.New(fault.Permission, "The account is not a member of project %s.", a.project).
			WithFix("Ask the project's owner to add it with ADD USER.")
	case r.says("[4093]", "arrears", "overdue"):
		return fault.New(fault.Permission, "The Alibaba Cloud account has an overdue bill.").WithFix("Ask the account's owner to pay it.")
	}
	if privilege, table := r.missingGrant(); table != "" {
		return fault.New(fault.Permission, "The account lacks the permission %s on table %s.", privilege, table).
			WithFix("Ask the project's owner to run: %s", a.grant(privilege, "TABLE "+table))
	}
	return fault.New(fault.Permission, "The account lacks a permission in project %s.", a.project).
		WithFix("Ask the project's owner to grant it. Writing needs CreateInstance and CreateTable on the project, and Describe, Select, Alter and Update on the table.")
}

func explainSQL(r *refusal) *fault.Error {
	switch {
	case r.is("ODPS-0130071") && r.says("full scan"):
		return fault.New(fault.Invalid, "The statement would read every partition of a table, which the project forbids.").
			WithFix("Add a filter on the partition column.")
	case r.is("ODPS-0130071"):
		return fault.New(fault.Invalid, "The statement does not fit the tables that it uses.").
			WithFix("Check the column names, types and partitions that MaxCompute points to.")
	case r.is("ODPS-0130161"):
		return fault.New(fault.Invalid, "MaxCompute cannot parse the statement.").
			WithFix("Check it at the line and column given. Reserved words need backticks.")
	case r.is("ODPS-0130211"):
		return fault.New(fault.Conflict, "A table or view of that name already exists.")
	case r.is("ODPS-0110061") && r.says("concurren", "conflict", "lock", "transaction", "try again", "retry"):
		return fault.New(fault.Transient, "Another job was changing the same table.").WithFix("Run it again when that job has ended.")
	case r.is("ODPS-0110061"):
		return fault.New(fault.Invalid, "MaxCompute could not make the change to the table.").
			WithFix("Read its reason. If the project has no schemas, leave the connection's %s empty.", i18n.Setting("schema"))
	case r.is("ODPS-0123031"):
		return fault.New(fault.Invalid, "A partition value is not allowed, or there are too many partitions.").
			WithFix("Check the values, or partition by a longer period. A table holds 60,000 partitions at most.")
	case r.is("ODPS-0130141", "ODPS-0123091", "ODPS-0121145"):
		return fault.New(fault.Invalid, "A value in the statement does not fit its type.").WithFix("Use CAST, or a wider type.")
	case r.is("ODPS-0010000", "ODPS-0110141", "ODPS-0420153"):
		return fault.New(fault.Transient, "MaxCompute had a fault of its own.").
			WithFix("If this goes on, give the instance id to Alibaba Cloud support.")
	case r.is("ODPS-0110999"):
		return fault.New(fault.Internal, "MaxCompute failed while running the statement.").
			WithFix("Check the target table. If it happens again, give the instance id to Alibaba Cloud support.")
	}
	return nil
}

func explainTunnel(r *refusal) *fault.Error {
	switch {
	case r.throttled():
		return fault.New(fault.Transient, "MaxCompute is limiting the rate of requests.").
			WithFix("If this goes on, run fewer jobs at once, or ask the project's owner for a larger quota.")
	case r.is("StatusConflict", "NoSuchUpload", "UpsertSessionNotFound", "NoSuchDownload", "SessionExpired"):
		return fault.New(fault.Transient, "The Tunnel session has expired or is closed.").WithFix("Run the job again.")
	case r.is("TableModified", "SchemaModified", "MetaTransactionFailed", "DataVersionConflict"):
		return fault.New(fault.Transient, "Another job was changing the same table.").WithFix("Run it again when that job has ended.")
	case r.is("MalformedDataStream", "CorruptedDataStream"):
		return fault.New(fault.Transient, "MaxCompute could not read a block of rows.").WithFix("Run the job again.")
	case r.is("MissingPartitionSpec", "InvalidPartitionSpec"):
		return fault.New(fault.Invalid, "The partition does not match the table's partition columns.").
			WithFix("Give a value for every level, in the table's order, or no partition for a table that has none.")
	case r.status != 0 && r.status < 500 && r.says(" view ", " views", "virtual_view", "virtual view", "is a view", "on view"):
		return fault.New(fault.Invalid, "Tunnel cannot write or read a view.").WithFix("Choose a table instead.")
	}
	return nil
}

func (a advisor) explainMissing(r *refusal) *fault.Error {
	switch {
	case r.is("NoSuchProject", "ODPS-0420111") || (r.is("NoSuchObject") && r.says("project not found")):
		// Do not use NotFound, which callers take to mean a missing table that they can create.
		return fault.New(fault.Invalid, "There is no project %s at this endpoint.", a.project).
			WithFix("Check its name, and that the endpoint is in the project's region.")
	case r.is("NoSuchSchema"):
		return fault.New(fault.Invalid, "The project has no schema %s.", a.schema).
			WithFix("Check the connection's %s.", i18n.Setting("schema"))
	case r.is("NoSuchTable", "ODPS-0130131"):
		return fault.New(fault.NotFound, "The table does not exist in MaxCompute.").
			WithFix("Check its name, and the connection's project and schema.")
	case r.is("NoSuchPartition"):
		return fault.New(fault.NotFound, "The partition does not exist in MaxCompute.")
	case r.is("NoSuchObject", "NoSuchInstance") || (r.status == http.StatusNotFound && r.Code != ""):
		return fault.New(fault.NotFound, "MaxCompute cannot find what was asked for.")
	}
	return nil
}

func explainStatus(r *refusal) *fault.Error {
	switch {
	case r.status == 0:
		return fault.New(fault.Invalid, "The statement failed in MaxCompute.")
	case r.status >= 500, r.status == http.StatusRequestTimeout, r.is("InternalServerError", "ServiceUnavailable", "DataUnderReplication"):
		return fault.New(fault.Transient, "MaxCompute had a fault of its own.").
			WithFix("If this goes on, give the request id to Alibaba Cloud support.")
	case r.status/100 == 3:
		return fault.New(fault.Invalid, "The endpoint redirects elsewhere, and MaxSync sends keys only to the address that they were saved for.").
			WithFix("Enter the final address as the endpoint.")
	case r.Code == "" && r.status != http.StatusConflict:
		return fault.New(fault.Invalid, "The server at this address does not answer as MaxCompute does.").
			WithFix("Check the %s. It usually ends in /api.", i18n.Setting("endpoint"))
	}
	return fault.New(fault.Invalid, "MaxCompute refused the request.")
}
