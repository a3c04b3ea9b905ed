package main

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/maxsync/maxsync/fault"
)

// onlyAsFlag is the annotation for a flag that cannot be set through an environment variable.
const onlyAsFlag = "only-as-flag"

// readFlags sets each flag that is not on the command line from its environment variable, such as MAXSYNC_DATA for --data.
func readFlags(cmd *cobra.Command) error {
	flags := cmd.Flags()
	var problems fault.Fields
	flags.VisitAll(func(flag *pflag.Flag) {
		name := "MAXSYNC_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		value := os.Getenv(name)
		if flag.Changed || value == "" || flag.Annotations[cobra.FlagSetByCobraAnnotation] != nil || flag.Annotations[onlyAsFlag] != nil {
			return
		}
		if flags.Set(flag.Name, value) != nil {
			problems.Add(name, "This is not a value that --%s takes.", flag.Name)
		}
	})
	if err := cmp.Or(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
		return usageError(cmd).WithCause(err)
	}
	return problems.Err()
}

// noEnvFlags adds flags that are never read from environment variables, and reports which of them were given.
type noEnvFlags struct{ *cobra.Command }

func (f noEnvFlags) text(name, usage string) {
	f.Flags().String(name, "", usage)
	f.only(name)
}

func (f noEnvFlags) toggle(name, usage string) {
	f.Flags().Bool(name, false, usage)
	f.only(name)
}

func (f noEnvFlags) only(name string) {
	_ = f.Flags().SetAnnotation(name, onlyAsFlag, []string{"true"})
}

// given returns a flag's value, or nil if the command line leaves it out.
func (f noEnvFlags) given(name string) *string {
	if !f.Flags().Changed(name) {
		return nil
	}
	return new(f.Flags().Lookup(name).Value.String())
}

func (f noEnvFlags) values(names ...string) url.Values {
	values := url.Values{}
	for _, name := range names {
		if value := f.given(name); value != nil {
			values.Set(name, *value)
		}
	}
	return values
}

// withFlagNames rewrites the field paths in a validation error as the names of the flags that set those fields.
func withFlagNames(err error, names *strings.Replacer) error {
	if problem, ok := errors.AsType[*fault.Error](err); ok {
		for i, field := range problem.Fields {
			problem.Fields[i].Path = names.Replace(field.Path)
		}
	}
	return err
}

func (c *cli) dateFlag(cmd *cobra.Command, date *string) {
	cmd.Flags().StringVar(date, "date", "", c.text("the business date, as YYYYMMDD; by default yesterday"))
}

func (c *cli) rangeFlags(cmd *cobra.Command, from, to *string) {
	cmd.Flags().StringVar(from, "from", "", c.text("the first date, as YYYYMMDD"))
	cmd.Flags().StringVar(to, "to", "", c.text("the last date, as YYYYMMDD"))
}

func (c *cli) dryRunFlag(cmd *cobra.Command, dryRun *bool) {
	cmd.Flags().BoolVar(dryRun, "dry-run", false, c.text("say what would be done, and do nothing"))
}

func (c *cli) credentialsHostsFlag(cmd *cobra.Command, hosts *[]string) {
	cmd.Flags().StringSliceVar(hosts, "credentials-hosts", nil, c.text("the hosts, besides Alibaba Cloud's own, that may be sent this machine's credentials"))
}

func (c *cli) ownerFlag(cmd *cobra.Command, owner *string) {
	cmd.Flags().StringVar(owner, "owner", "", c.text("only the jobs of this owner"))
	noEnvFlags{cmd}.only("owner")
}
