# See docs/policy.md. A change takes effect without a restart.
version: 1
# Every call goes through, and its verdict is journaled. Once `keelson policy init --from journal --print`
# has drafted your tools' rules, put them here. To enforce them, remove this line.
mode: observe
unlisted: infer
tools: {}
