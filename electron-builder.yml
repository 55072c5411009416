# `npm run package` reads this, and adds the runtime and the targets.
appId: dev.tickwork.app
productName: Tickwork
artifactName: ${name}-${version}-${os}-${arch}.${ext}
directories:
  output: release
  buildResources: resources
afterPack: scripts/lib/trim-runtime.js
npmRebuild: false
publish: null

# Vite bundles every library but the native node-pty, of which only this system's binaries are packed.
files:
  - dist/**
  - '!dist/*/licenses/**'
  - resources/icon.png
  - resources/tray/*.png
  - '!node_modules/**'
  - node_modules/node-pty/{package.json,lib/**/*.js,build/Release/*}
  - node_modules/node-pty/prebuilds/${platform}-${arch}/**
  - '!node_modules/node-pty/**/*.{test.js,pdb}'
  # Of the sandbox's runtime, only the helper programs that it starts by their path.
  - node_modules/@anthropic-ai/sandbox-runtime/{package.json,vendor/seccomp/${arch}/*,vendor/java-proxy-agent/*.jar}
# The system loads these itself, and cannot read an asar.
asarUnpack:
  - node_modules/node-pty/**
  - resources/**
  - node_modules/@anthropic-ai/sandbox-runtime/vendor/**
extraResources:
  - schema
  - { from: LICENSE, to: licenses/tickwork.txt }
  - { from: node_modules/node-pty/LICENSE, to: licenses/node-pty.txt }
  - { from: dist/electron/licenses, to: licenses }
  - { from: dist/renderer/licenses, to: licenses }

electronFuses:
  # The command line and the reaper run on this binary as Node.
  runAsNode: true
  # Off, Electron removes NODE_OPTIONS and NODE_EXTRA_CA_CERTS from what agents inherit. Beside runAsNode it guards nothing.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  onlyLoadAppFromAsar: true
  # Setting a fuse breaks the signature, without which Apple silicon runs nothing.
  resetAdHocDarwinSignature: true

linux:
  target: [tar.gz]
  category: Development
  maintainer: The Tickwork authors
  # The plain name is the command's.
  executableName: tickwork-app
  syncDesktopName: true
  extraFiles:
    - { from: resources/command/tickwork, to: tickwork }
deb:
  fpm: [resources/command/tickwork-deb=/usr/bin/tickwork]
appImage:
  # By default its menu entry turns Chromium's sandbox off.
  executableArgs: []

mac:
  target: dmg
  category: public.app-category.developer-tools
  extraResources:
    - { from: resources/command/tickwork, to: bin/tickwork }

win:
  target: nsis
  extraResources:
    - { from: resources/command/tickwork, to: bin/tickwork }
    - { from: resources/command/tickwork.cmd, to: bin/tickwork.cmd }
nsis:
  # For one user, with no administrator. Uninstalling leaves the data folder.
  oneClick: true
  perMachine: false
