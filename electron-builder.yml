appId: dev.tickwork.app
productName: Tickwork
directories:
  output: release
  buildResources: resources
# Vite bundles every dependency but the native node-pty. The `claude` that the tests use is not packed.
files:
  - dist/**
  - resources/**
  - '!node_modules/**'
  - node_modules/node-pty/{package.json,LICENSE,lib/**/*.js,build/Release/*}
  - node_modules/node-pty/prebuilds/${platform}-${arch}/**
asarUnpack: node_modules/node-pty/**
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
