import { afterAll, expect, test } from "vitest";
import { project, snapref } from "../support/cli.ts";
import { serve } from "../support/site.ts";

const { openSession } = await import("../../dist/index.js");

const linked = (data: unknown) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
const ashby = `<h1 class="_x1 ashby-job-posting-heading">Buyer</h1>
  <div class=ashby-job-posting-left-pane><div><h2>Department</h2><p>Trade</p></div><div><h2>Location</h2><p>Kandy</p></div></div>
  <div class=ashby-job-posting-right-pane><a href=/ashby/application>Application</a><div id=overview><p>Buy leaf.</p></div></div>`;
const site = await serve({
  "/linked": `<script type="application/ld+json">{ broken</script>${linked({
    "@graph": [
      { "@type": "Organization", "@id": "#us", name: "Kettle &amp; Leaf" },
      {
        "@type": ["JobPosting"],
        title: "Tea taster",
        hiringOrganization: { "@id": "#us" },
        jobLocation: [{ address: { addressLocality: "Leeds", addressCountry: { name: "GB" } } }, { address: "Cork" }],
        jobLocationType: "TELECOMMUTE",
        applicantLocationRequirements: { name: "Ireland" },
        description:
          "&lt;p&gt;Taste &amp;amp; tell.&lt;/p&gt;&lt;ul&gt;&lt;li&gt;Slurp&lt;/li&gt;&lt;li&gt;Spit&lt;/li&gt;&lt;/ul&gt;",
      },
    ],
  })}<nav>Menu</nav><main><h1>Tea taster</h1><a href=/form>Apply now</a></main>`,
  "/microdata": `<div itemscope itemtype="https://schema.org/JobPosting">
    <p itemprop=hiringOrganization itemscope><b itemprop=name>Kettle</b></p><h1 itemprop=title>Packer</h1>
    <p itemprop=jobLocation itemscope><span itemprop=address itemscope><meta itemprop=addressLocality content=York></span></p>
    <div itemprop=description>Pack tins.<br>Lift boxes.</div></div>`,
  "/greenhouse": `<title>Job Application for Chef at Large at Made at Home</title>
    <div class=job__title><h1>Chef at Large</h1><div class=job__location><div>Oslo</div></div></div>
    <div class=job__description><p>Cook.</p><p>Travel.</p></div><form id=application-form><input name=id></form>`,
  "/old-greenhouse": `<div id=app_body><div id=header><h1 class=app-title>Clerk</h1><span class=company-name> at Kettle </span>
    <div class=location>Bath</div></div><div id=content>File things.</div><div id=application></div></div>`,
  "/lever": `<title>Kettle - Blender - Nights</title><div class="section page-centered posting-header">
    <div class=posting-headline><h2>Blender - Nights</h2><div class=posting-categories>
    <div class=location style="text-transform: uppercase">Porto /</div></div></div><a class=postings-btn href=/lever/apply>Go</a></div>
    <div class="section page-centered" data-qa=job-description>Blend.</div><div class="section page-centered">Stay up.</div>
    <div class="section page-centered last-section-apply">Apply for this job</div>`,
  "/ashby": `<title>Buyer @ Kettle</title><body><script>setTimeout(() => document.body.innerHTML = ${JSON.stringify(ashby)}, 200)</script>`,
  "/both": `${linked({ "@type": "JobPosting", title: "Senior buyer", hiringOrganization: "Leaf", description: "<img src=/x onerror=saw('ran')>Buy more." })}${ashby}`,
});
process.env.SNAPREF_SKILLS = project();
const session = await openSession({ baseUrl: site.origin });
afterAll(() => session.close());

test("the command prints a posting from JSON-LD", async () => {
  const { stdout, stderr } = await snapref(["job-posting", `${site.origin}/linked`]);
  expect(JSON.parse(stdout || "null"), stderr).toEqual({
    provider: "schema.org",
    title: "Tea taster",
    company: "Kettle & Leaf",
    location: "Leeds, GB; Cork; Remote (Ireland)",
    url: `${site.origin}/linked`,
    apply_url: `${site.origin}/form`,
    description: "Taste & tell.\n\n- Slurp\n- Spit",
    text: "Tea taster\nApply now",
  });
});

test.each([
  ["/microdata", "schema.org", "Packer", "Kettle", "York", "/microdata", "Pack tins.\nLift boxes."],
  [
    "/greenhouse",
    "greenhouse",
    "Chef at Large",
    "Made at Home",
    "Oslo",
    "/greenhouse#application-form",
    "Cook.\n\nTravel.",
  ],
  ["/old-greenhouse", "greenhouse", "Clerk", "Kettle", "Bath", "/old-greenhouse#application", "File things."],
  ["/lever", "lever", "Blender - Nights", "Kettle", "Porto", "/lever/apply", "Blend.\n\nStay up."],
  ["/ashby", "ashby", "Buyer", "Kettle", "Kandy", "/ashby/application", "Buy leaf."],
  ["/both", "ashby", "Senior buyer", "Leaf", "Kandy", "/ashby/application", "Buy more."],
])("%s", async (url, provider, title, company, location, apply, description) => {
  const wanted = { provider, title, company, location, description, apply_url: site.origin + apply };
  expect(await session.job_posting(url)).toMatchObject(wanted);
  expect(site.seen).toEqual([]);
});

test("a page with no posting fails, and its status is named", async () => {
  const { code, stderr } = await snapref(["job-posting", `${site.origin}/filled`, "--wait-for", "100ms"]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/status 404\n.*selector: the skill job-posting found nothing/),
  ]);
});
