import { delimiter, join } from 'node:path';

type Env = Record<string, string>;

const IN_HOME = `.ssh .gnupg .netrc .git-credentials .git-credential-cache .aws .azure .kube .docker .oci .terraform.d
  .terraformrc .vault-token .pulumi/credentials.json .fly .npmrc .yarnrc.yml .pypirc .cargo/credentials
  .cargo/credentials.toml .gem/credentials .m2/settings.xml .gradle/gradle.properties .composer/auth.json .pgpass
  .my.cnf .s3cfg .boto .password-store .local/share/keyrings .codex/auth.json .bash_history .zsh_history .mozilla
  Library/Keychains Library/Cookies`.split(/\s+/);

const IN_CONFIG = `gh hub glab-cli git/credentials gcloud doctl rclone op containers/auth.json pypoetry/auth.toml
  github-copilot google-chrome chromium`.split(/\s+/);

/** Each names a store that its user has moved. */
const MOVED_BY = `GH_CONFIG_DIR GNUPGHOME NETRC AWS_SHARED_CREDENTIALS_FILE AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR
  CLOUDSDK_CONFIG GOOGLE_APPLICATION_CREDENTIALS KUBECONFIG DOCKER_CONFIG NPM_CONFIG_USERCONFIG`.split(/\s+/);

/** Where common tools keep a person's keys and logins. */
export function credentialStores(home: string, env: Env): string[] {
  const configFolders = [join(home, '.config'), env.XDG_CONFIG_HOME ?? []].flat();
  return [
    ...IN_HOME.map((name) => join(home, name)),
    ...configFolders.flatMap((folder) => IN_CONFIG.map((name) => join(folder, name))),
    ...MOVED_BY.flatMap((name) => env[name]?.split(delimiter) ?? []).filter((path) => /^\/(?!dev\/)/.test(path)),
  ];
}
