- {call: DELETE /people/admin, status: 409, has: [is the last admin]}
- {call: PUT /people/admin/role, body: {role: editor}, status: 409}
- {call: PUT /people/editor/role, body: {role: owner}, status: 422, has: ['"path":"role"']}
- {as: viewer, call: PUT /me/name, body: {name: <b>hi</b>}}
- {call: "GET /people?search=%3Cb%3E", has: ['"name":"<b>hi</b>"', '"total":1'], lacks: [hash, epoch]}
- {call: "GET /people?search=%25", has: ['"items":[]']}
- {call: "GET /people?sort=login%3Bdrop", status: 422}
- {call: "GET /people?size=many", status: 422}
- {call: "GET /people?size=1&page=2&sort=-login", has: ['"login":"editor"', '"total":3']}

# A token has no more than its person has now, and ends when it is revoked or they are removed.
- {as: editor, call: POST /tokens, body: {name: nightly, role: admin}, status: 403}
- {as: editor, call: POST /tokens, body: {name: nightly}, save: {nightly: secret, token: id}}
- {as: viewer, call: GET /tokens, lacks: [nightly]}
- {as: viewer, call: DELETE /tokens/<<token>>, status: 404}
- {call: PUT /people/editor/role, body: {role: viewer}}
- {as: nightly, call: GET /me, has: ['"role":"viewer"']}
- {call: DELETE /tokens/<<token>>}
- {as: nightly, call: GET /me, status: 401}
- {call: DELETE /people/editor}
- {as: editor, call: GET /me, status: 401}

- {call: POST /invitations, body: {role: editor, note: the new analyst}, has: [/link/], save: {invitation: id}}
- {call: GET /invitations, has: [the new analyst], lacks: [/link/]}
- {call: DELETE /invitations/<<invitation>>}
- {call: GET /invitations, has: ['"items":[]']}
- {call: "GET /audit?subject=editor", has: [Changed the role to viewer., Removed the account., '"address":"127.0.0.1"']}

# Errors are plain strings in the caller's language.
- {call: POST /tokens, body: {}, lang: zh-CN, status: 422, has: ['"fields":[{"path":"name","message":"此项必填。"}]']}
- {call: POST /tokens, body: {nmae: x}, status: 422, has: [nmae]}
- {as: viewer, call: GET /audit, status: 403, has: ['"kind":"forbidden","message":"Only an admin can do this.","fix":"Ask']}
- {call: POST /tokens, body: {name: brief, days: 0}, status: 422, has: ['"path":"days"']}

# The audit log is searched, and names roles, in either language.
- {call: "GET /audit?search=%E6%9F%A5%E7%9C%8B%E8%80%85", lang: zh-CN, has: ['"total":3', '"subject":"editor"'], lacks: [the new analyst]}
- {call: "GET /audit?search=%E6%9F%A5%E7%9C%8B%E8%80%85&size=1&page=3&sort=at", has: ['"total":3', '"subject":"editor"'], lacks: ['"subject":"viewer"']}
