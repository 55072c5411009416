appId: dev.tickwork.app
productName: Tickwork
directories:
  output: release
  buildResources: resources
# Vite bundles every dependency, so none is packed, and neither is the `claude` that the tests use.
files:
  - dist/**
  - resources/**
  - '!node_modules/**'
npmRebuild: false
publish: null
electronFuses:
  # The command line and the reaper run on this binary as Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  onlyLoadAppFromAsar: true
linux:
  category: Development
  target: [dir, tar.gz]
mac:
  category: public.app-category.developer-tools
  target: dmg
win:
  target: nsis
