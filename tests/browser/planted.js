// Sources with a secret in every place that has no bearing on placement. Each secret holds the word `hunter`.
import { readdirSync, readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { expect } from "./page.js";

const JOBSPEC = `# hunter-comment
variable "token" {}
variable "password" { default = "hunter-default" }
locals { dsn = "db://hunter-local:\${var.password}" }
job "web" {
  vault_token = "hunter-vault"
  meta { owner = "hunter-meta" }
  group "web" {
    count = 3
    service { tags = ["hunter-tag"] }
    task "app" {
      driver = "docker"
      config {
        image = "hunter-image"
        auth { password = var.token }
      }
      env { DSN = local.dsn }
      template { data = "hunter-template\${file("hunter-path")}" }
      artifact { source = "https://hunter-artifact@example.com" }
    }
  }
}
`;

const POD = {
  imagePullSecrets: [{ name: "hunter-pull" }],
  volumes: [{ name: "v", secret: { secretName: "hunter-volume" } }],
};
const CONTAINER = { image: "hunter-image", args: ["hunter-argument"], env: [{ name: "A", value: "hunter-env" }] };
const annotations = { "kubectl.kubernetes.io/last-applied-configuration": "hunter-applied" };
const SECRET = { apiVersion: "v1", kind: "Secret", metadata: { name: "s" }, stringData: { a: "hunter-secret" } };

const MANIFESTS = [
  SECRET,
  { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "c" }, data: { a: "hunter-map" } },
  {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "api", annotations },
    spec: {
      replicas: 2,
      selector: { matchLabels: { app: "api" } },
      template: {
        metadata: { labels: { app: "api" }, annotations },
        spec: { ...POD, containers: [{ name: "api", ...CONTAINER }] },
      },
    },
  },
].map((manifest) => `# hunter-comment\n${JSON.stringify(manifest)}\n`).join("---\n");

const CONFIGURATION = `apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration # hunter-comment
clientConnection: {kubeconfig: /hunter-kubeconfig}
leaderElection: {resourceName: hunter-lease}
extenders: [{urlPrefix: "https://hunter-extender.example.com", tlsConfig: {keyData: hunter-key}}]
profiles:
  - pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]
`;

/** Its expectation fails for every seed, so that `check` and Shrink have something to link to. */
export const planted = (change = (text) => text) => JSON.stringify({
  title: "Planted",
  policy: { preset: "kubernetes", configuration: change(CONFIGURATION) },
  nodes: [{ name: "node", count: 2, cpu: 4000, memory: 8192 }],
  steps: [
    { submit: { nomad: change(JOBSPEC), vars: { token: "hunter-given" } } },
    { submit: { kubernetes: change(MANIFESTS) } },
    { policy: { preset: "kubernetes", configuration: change(CONFIGURATION) } },
    { expect: { max_per_node: 2 } },
  ],
}, null, 1);

/** A recorded export, after `plant` has had every object in it. */
const sown = (path, plant) => JSON.stringify(JSON.parse(readFileSync(path, "utf8"), (_, value) => {
  if (value?.constructor === Object) plant(value);
  return value;
}));

function plantInNomad(it) {
  if (it.TaskGroups) Object.assign(it, { Meta: { a: "hunter-meta" }, VaultToken: "hunter-vault", Payload: "hunter" });
  if (it.Driver && it.Resources) {
    Object.assign(it, { Env: { A: "hunter-env" }, Config: { image: "hunter" }, Templates: [{ EmbeddedTmpl: "hunter" }] });
  }
  if (it.Drivers) Object.assign(it, { SecretID: "hunter-id", HTTPAddr: "hunter-address" });
  if (it.Drivers && it.Meta) it.Meta.db_password = "hunter-password";
  if (it.ClientStatus) it.SignedIdentities = { app: "hunter-identity" };
}

function plantInKubernetes(it) {
  if (it.metadata) it.metadata.annotations = { ...it.metadata.annotations, ...annotations };
  if (it.containers) Object.assign(it, POD).containers.forEach((container) => Object.assign(container, CONTAINER));
  if (it.kind === "Node") it.spec.providerID = "hunter-provider";
  it.items?.push(SECRET);
}

const NOMAD = "tests/import/snapshot";

/** The files of each system's export, by name. */
export const EXPORTS = {
  Nomad: Object.fromEntries(readdirSync(NOMAD).map((name) => [name, sown(`${NOMAD}/${name}`, plantInNomad)])),
  Kubernetes: { "cluster.json": sown("tests/engine/kubernetes/cluster.json", plantInKubernetes) },
};

/** Holds that a text has no secret, packed in a link or not, and that it has what it is meant to. */
export function expectClean(text, meant) {
  const links = [...text.matchAll(/#v1\.(?:at[\d-]+\.)?([\w-]+)\.end/g)];
  const whole = text + links.map(([, data]) => inflateSync(Buffer.from(data, "base64url"))).join("\n");
  expect(whole.match(/.{0,80}hunter.{0,40}/gi)).toBeNull();
  expect(whole).toMatch(meant);
}
