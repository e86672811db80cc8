self-hosted-runner:
  labels: [intel-gpu]
