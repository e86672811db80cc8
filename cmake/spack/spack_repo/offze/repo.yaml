repo:
  namespace: offze
  api: v2.0
