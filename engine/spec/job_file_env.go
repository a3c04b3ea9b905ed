package spec

import "github.com/maxsync/maxsync/fault"

// Credential is a field of a connection that a file may take from an environment variable.
type Credential struct {
	// Key is the field's YAML key, such as "password". The key Key + "_env" names the environment variable.
	Key        string
	Value, Env *string
	Secret     bool
}

// Credentials returns pointers to the connection's credential fields, always in the same order.
func (c *Connection) Credentials() []Credential {
	return []Credential{
		{"password", &c.Password, &c.PasswordEnv, true},
		{"access_key_id", &c.AccessKeyID, &c.AccessKeyIDEnv, false},
		{"access_key_secret", &c.AccessKeySecret, &c.AccessKeySecretEnv, true},
		{"sts_token", &c.STSToken, &c.STSTokenEnv, true},
		{"ssh.private_key", &c.SSH.PrivateKey, &c.SSH.PrivateKeyEnv, true},
		{"ssh.passphrase", &c.SSH.Passphrase, &c.SSH.PassphraseEnv, true},
		{"ssh.password", &c.SSH.Password, &c.SSH.PasswordEnv, true},
	}
}

// ReadEnv fills in each credential from the environment variable that its *_env field names, and clears that field. If the variable
// is not set, the *_env field is left unchanged.
func (f *File) ReadEnv(lookup func(name string) (string, bool)) error {
	var problems fault.Fields
	for i := range f.Connections {
		connection := &f.Connections[i]
		for _, credential := range connection.Credentials() {
			if *credential.Env == "" {
				continue
			}
			if *credential.Value != "" {
				path := Place("connections", i, connection.Name) + "." + credential.Key
				problems.Add(path, "Give either %s or %s, not both.", credential.Key, credential.Key+"_env")
			} else if value, isSet := lookup(*credential.Env); isSet {
				*credential.Value, *credential.Env = value, ""
			}
		}
	}
	return problems.Err()
}
