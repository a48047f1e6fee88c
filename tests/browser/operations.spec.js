// Clusters as people run them: disks, dead nodes, taints, autoscalers and the descheduler.
import { example, expect, expectAccessible, test } from "./page.js";
import { readSvg, saved } from "./picture.js";
import { drop, paste, rewrite, summary } from "./sources.js";

const workload = (kind, name, spec, pod = "") =>
  `{apiVersion: apps/v1, kind: ${kind}, metadata: {name: ${name}}, spec: {${spec}, selector: {matchLabels: {app: ${name}}}, ` +
  `template: {metadata: {labels: {app: ${name}}}, spec: {${pod} containers: [{name: app, image: app}]}}}}`;

const CLAIM = "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";

const scenario = (...manifests) => `title: Mine
policy: kubernetes
nodes: [{name: node, count: 3, cpu: 4000, memory: 8192, labels: {topology.kubernetes.io/zone: a}}]
steps:
  - submit:
      kubernetes: |
        ${manifests.join("\n        ---\n        ")}
`;

const POLICY = `apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: default
    pluginConfig: [{name: RemoveDuplicates}]
    plugins: {balance: {enabled: [RemoveDuplicates]}}
`;

async function open(app, text) {
  await app.visit();
  await paste(app.page, text);
  await expect(app.title).toHaveValue(/^title: (.*)$/m.exec(text)[1]);
  await app.toEnd();
}

test("a removed node leaves its place empty, and is back a step earlier", async ({ app, page }) => {
  await open(app, example("ask-dead-node"));
  await app.steps.nth(3).click();
  const place = await app.node("node4").boundingBox();
  await app.click("db[0] v1 on node1, Terminating");
  await expectAccessible(page);
  await app.button(/^Remove from cluster/, app.why).dblclick();
  await expect(app.nodes).toHaveCount(3);
  await expect(app.steps).toHaveCount(7);
  await expect(page.getByRole("alert")).toBeHidden();
  expect(await app.node("node4").boundingBox()).toEqual(place);

  await page.keyboard.press("Escape");
  await page.locator(".board").focus();
  await page.keyboard.press(".");
  await expect(app.node("node2")).toBeFocused();
  await app.steps.nth(3).click();
  await expect(app.nodes).toHaveCount(4);
});

test("hundreds of disks take two rows, and any of them can be reached", async ({ app, page }) => {
  const spec = `replicas: 200, podManagementPolicy: Parallel, volumeClaimTemplates: [${CLAIM}]`;
  await open(app, scenario(workload("StatefulSet", "db", spec)));
  await app.click(/^\d+ more disks$/);
  expect(await app.board.locator(".disk").count()).toBeLessThan(25);
  await expect(app.why).toContainText("200 disks");

  await app.click(/^db\[199\] v1 on/);
  await expect(app.board.locator(".disk.linked")).toHaveAccessibleName("Disk data-db-199, 1 GiB, in zone a, used by db[199]");
  await app.click("data-db-199, in zone a", app.why);
  await expect(app.board.locator(".links path")).toHaveCount(1);
  await expectAccessible(page);
  await app.click("Group nodes by zone");
  await app.click("Share");
  expect((await readSvg(app, await saved(app, "Board as SVG"))).texts).toContain("data-db-199");
});

test("a taint is put on from the node's own actions, and shows on the node", async ({ app }) => {
  await open(app, scenario(workload("Deployment", "web", "replicas: 3")));
  await app.node("node1").click();
  await app.click("Taint");
  await app.accept("Taint", { "Taints to add": "gpu=true:Sometimes" });
  await expect(app.dialog.getByLabel("Taints to add", { exact: true })).toHaveAttribute("aria-invalid", "true");
  await app.accept("Taint", { "Taints to add": "gpu=true:NoExecute" });
  await app.toEnd();
  await expect(app.node("node1")).toHaveAccessibleName("Node node1, tainted gpu=true:NoExecute");
  await expect(app.button(/ on node1/)).toHaveCount(0);
});

test("a dropped policy opens the descheduler, names a wrong line, and outlives a reload", async ({ app, page }) => {
  await open(app, scenario(workload("Deployment", "web", "replicas: 3")));
  await drop(page, { "policy.yaml": POLICY });
  await expect(summary(app)).toContainText("RemoveDuplicates");
  await expectAccessible(page);
  await rewrite(app, "Descheduler policy", POLICY.replace("enabled: [RemoveDuplicates", "enabled: [RemoveDuplicate"));
  await expect(summary(app).getByRole("alert")).toContainText("Line 6");
  await expect(app.button("Deschedule", app.dialog)).toBeDisabled();

  await page.reload();
  await app.click("Show them");
  await expect(summary(app).getByRole("alert")).toContainText("Line 6");
  await rewrite(app, "Descheduler policy", POLICY);
  await app.click("Deschedule", app.dialog);
  await expect(app.steps.last()).toContainText("Deschedule");
});

test("the peak, a gate and an unknown workload are each plain to see", async ({ app, page }) => {
  const target = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}";
  await open(app, scenario(
    workload("Deployment", "web", "replicas: 2"),
    `{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {maxReplicas: 7, ${target}}}`,
    workload("Deployment", "late", "replicas: 1", "schedulingGates: [{name: example.com/wait}],"),
    "{apiVersion: example.com/v1, kind: Broker, metadata: {name: events}, spec: {replicas: 3}}",
  ));
  await expect(page.getByRole("alert")).toContainText("Broker events");
  await app.click(/^late × 1, gated/);
  await expect(app.why).toContainText("example.com/wait");
  await expectAccessible(page);
  await app.click("Does the peak fit?");
  await app.toEnd();
  await expect(app.allocations).toHaveCount(7);
  await app.click("End the peak");
  await app.toEnd();
  await expect(app.allocations).toHaveCount(2);
});

test("a node's ports and plugins, and a descheduler's policy as a mapping, cross to the page and back", async ({ app }) => {
  await app.finish(`policy: kubernetes
nodes:
  - {name: node, count: 2, cpu: 4000, memory: 8192, reserved_ports: [22, 8000-8100], dynamic_ports: 20000-20100,
     csi: ["ebs:25"], networks: [private], images: {"app:1": 100Mi}}
steps:
  - submit: {job: web, count: 2}
    pin: [node1, node1]
  - deschedule:
      apiVersion: descheduler/v1alpha2
      kind: DeschedulerPolicy
      maxNoOfPodsToEvictTotal: 1
      profiles: [{name: a, pluginConfig: [{name: RemoveDuplicates}], plugins: {balance: {enabled: [RemoveDuplicates]}}}]
`);
  await expect(app.board.getByRole("button", { name: / v1 on node2/ })).toHaveCount(1);
  await app.retitle("Mine");
  await app.showText();
  await expect(app.editor).toContainText(/reserved_ports: \[22, "?8000-8100/);
});
