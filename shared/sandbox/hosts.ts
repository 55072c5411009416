/** Where npm, Yarn, pip, Cargo, Go, RubyGems, Maven, Gradle, NuGet and Composer fetch their packages. */
export const PACKAGE_HOSTS = [
  'registry.npmjs.org',
  'registry.yarnpkg.com',
  'repo.yarnpkg.com',
  'pypi.org',
  'files.pythonhosted.org',
  'crates.io',
  'index.crates.io',
  'static.crates.io',
  'proxy.golang.org',
  'sum.golang.org',
  'rubygems.org',
  'index.rubygems.org',
  'repo.maven.apache.org',
  'repo1.maven.org',
  'plugins.gradle.org',
  'api.nuget.org',
  'repo.packagist.org',
];

const HOST_PATTERN = /^(localhost|\[[\da-f:]+\]|(\*\.)?[\w-]+(\.[\w-]+)+)(:[1-9]\d{0,4})?$/i;
const MAX_HOST_LENGTH = 260;

/** A name, `*.` and a domain, or an address, each with or without a port. */
export function isHostPattern(text: string): boolean {
  return text.length <= MAX_HOST_LENGTH && HOST_PATTERN.test(text);
}

/** Whether these patterns open every port of a host. */
export function listsHost(patterns: string[], host: string): boolean {
  const name = host.toLowerCase();
  return patterns
    .map((pattern) => pattern.toLowerCase())
    .some((pattern) => (pattern.startsWith('*.') ? name.endsWith(pattern.slice(1)) : name === pattern));
}

export function isThisMachine(host: string): boolean {
  return /^(([\w.-]+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[?::1?\]?)(:\d+)?$/i.test(host);
}
