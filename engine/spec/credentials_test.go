package spec

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheMachinesKeysSuitOnlyTheVendorsHostsAndAllowedOnes(t *testing.T) {
	connection := Connection{KeySource: EnvironmentKeys, AllowedHosts: []string{"odps.corp.example", "gateway.example:8443"}}
	for address, want := range map[string]bool{
		"https://service.cn-hangzhou.maxcompute.aliyun.com/api":        true,
		"http://dt.cn-hangzhou-vpc.MaxCompute.aliyun-inc.com":          true,
		"https://odps.corp.example:444/api":                            true,
		"https://gateway.example:8443":                                 true,
		"https://gateway.example":                                      false,
		"https://service.maxcompute.aliyun.com.example/api":            false,
		"https://notmaxcompute.aliyun.com":                             false,
		"https://example.com/service.cn-beijing.maxcompute.aliyun.com": false,
	} {
		require.Equal(t, want, connection.MaySignFor(address), address)
	}
}

func TestAFileCannotMixKeysOrAllowAHost(t *testing.T) {
	const connection = "connections: [{name: w, type: maxcompute, endpoint: 'https://example.com', project: p, "
	for settings, want := range map[string]string{
		"credentials: environment, access_key_id: a":                "access_key_id: Leave this out",
		"credentials: environment, sts_token_env: TOKEN":            "sts_token: Leave this out",
		"credentials: environment, allowedhosts: [example.com]":     "allowedhosts",
		"credentials: role, access_key_id: a, access_key_secret: b": "credentials",
	} {
		file, err := ReadFile(strings.NewReader(connection + settings + "}]"))
		if err == nil {
			err = file.Validate()
		}
		require.ErrorContains(t, err, want)
	}
}
