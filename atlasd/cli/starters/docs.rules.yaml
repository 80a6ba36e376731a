# Every key is optional. Common themes are detected, so start by reading what you get:
#   atlasd parse docs --rules docs.rules.yaml
# `atlasd rules suggest --source docs` prints rules for a theme that atlasd does not know.

# main: ["article.docs"]          # where the content is

junk:                             # what to remove from it, by exact name or by selector
  ids: []
  classes: []
  selectors: []

# metadata:
#   version: {select: ".version", default: unknown}
# url: "https://docs.example.com/{path}"
# acl:
#   - {match: "**", tags: [staff]}
# redact:                         # e-mail, phone, card, IBAN, SSN and secrets are on already
#   patterns:
#     - {name: employee_id, pattern: 'EMP-\d{6}'}
# fidelity: {references: ./docs-markdown}
