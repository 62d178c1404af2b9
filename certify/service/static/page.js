// Text from users and files enters the page as text. Only the server's escaped card is HTML.

const $ = (selector, root = document) => root.querySelector(selector);

/** Fetch from the service. A refusal becomes an Error that carries its message and status. */
async function ask(url, options) {
  const reply = await fetch(url, options).catch(() => {
    throw new Error("The service does not answer. Is certify serve still running?");
  });
  if (reply.ok) return reply;
  const { error } = await reply.json().catch(() => ({ error: reply.statusText }));
  throw Object.assign(new Error(error), { status: reply.status });
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function notice(tone, heading, message) {
  const top = element("p", "verdict", element("span", `badge ${tone}`, tone), heading);
  return element("article", `panel card ${tone}`, top, element("p", "message", message));
}

/** Load a card's figure and citation, and load them again when another is chosen. */
function animate(card) {
  const [what, style] = [$(".what", card), $(".style", card)];
  const [image, caption, pdf] = [$(".figure", card), $(".caption", card), $(".pdf", card)];
  const [citation, copy] = [$(".citation", card), $(".copy", card)];

  what.onchange = async () => {
    const chosen = what.value;
    const url = `${card.dataset.api}/plot?what=${chosen}`;
    caption.textContent = "Drawing…";
    const failure = await ask(url).then(() => null, (error) => error);
    if (what.value !== chosen) return;
    image.hidden = pdf.hidden = Boolean(failure);
    caption.textContent = failure ? `No figure: ${failure.message}` : "The curve is not certified.";
    if (failure) return;
    Object.assign(image, { src: url, alt: `Figure: ${chosen}` });
    Object.assign(pdf, { href: `${url}&format=pdf`, download: `${chosen}.pdf` });
  };
  style.onchange = async () => {
    const chosen = style.value;
    const text = await ask(`${card.dataset.api}/citation?format=${chosen}`).then(
      (reply) => reply.text(),
      (error) => `No citation: ${error.message}`,
    );
    if (style.value === chosen) [citation.textContent, copy.textContent] = [text, "Copy"];
  };
  copy.onclick = async () => {
    getSelection().selectAllChildren(citation);
    await navigator.clipboard?.writeText(citation.textContent);
    copy.textContent = navigator.clipboard ? "Copied" : "Selected";
  };
  style.onchange().then(what.onchange);
}

async function cardFor(identifier) {
  const holder = document.createElement("template");
  holder.innerHTML = await (await ask(`/certificates/${identifier}?card=true`)).text();
  const card = document.adoptNode(holder.content.firstElementChild);
  animate(card);
  return card;
}

let latest = 0;

/** Show what `work` gives, unless something newer has been asked for since. */
async function present(heading, waiting, work) {
  const ticket = ++latest;
  $("#result").replaceChildren(notice("working", heading, waiting));
  const shown = await work().catch((error) =>
    notice(error.status === 503 ? "busy" : "refused", heading, error.message),
  );
  if (ticket !== latest) return;
  $("#result").replaceChildren(shown);
  shown.scrollIntoView({ behavior: "smooth", block: "nearest" });
}

async function prove(form) {
  const question = Object.fromEntries(new FormData(form));
  const heading = `${question.prior}, k = ${question.k}`;
  await present(heading, "Searching for a proof or a counterexample…", async () => {
    const headers = { "Content-Type": "application/json" };
    const request = { method: "POST", headers, body: JSON.stringify(question) };
    const result = await (await ask("/api/prove", request)).json();
    if (result.identifier) return cardFor(result.identifier);
    return notice("undecided", heading, `Neither proved nor refuted: ${result.reason}.`);
  });
}

function check(files) {
  if (!files.length) return;
  const [file, count] = [files[0], files.length];
  present(count > 1 ? `${count} files` : file.name, "Replaying the certificate…", async () => {
    const limit = Number($("#file").dataset.limit);
    if (count > 1) throw new Error("Drop one certificate at a time; certify audit checks many.");
    if (file.size > limit) throw new Error(`The file is larger than the limit of ${limit} bytes.`);
    const result = await (await ask("/api/check", { method: "POST", body: file })).json();
    if (!result.valid) return notice(result.status, file.name, result.message);
    const card = await cardFor(result.identifier);
    $(".verdict", card).append(` · ${file.name}`);
    return card;
  });
}

/** Replay the listed certificates one at a time, so that the other workers stay free. */
async function replayRows() {
  for (const badge of document.querySelectorAll("[data-identifier]")) {
    try {
      const result = await (await ask(`/api/certificates/${badge.dataset.identifier}`)).json();
      badge.textContent = result.verdict ?? result.status;
      badge.classList.add(badge.textContent);
      badge.title = result.statement ?? result.message;
    } catch (error) {
      badge.title = error.message;
    }
  }
}

const form = $("#prove");
if (form) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    const buttons = form.querySelectorAll("button");
    for (const button of buttons) button.disabled = true;
    await prove(form);
    for (const button of buttons) button.disabled = false;
  };
  for (const example of form.querySelectorAll("[data-prior]")) {
    example.onclick = () => {
      form.elements.prior.value = example.dataset.prior;
      form.elements.k.value = example.dataset.k;
      form.requestSubmit();
    };
  }
  $("#file").onchange = ({ target }) => {
    check([...target.files]);
    target.value = "";
  };
  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      $("#drop").classList.toggle("over", kind === "dragover");
      if (kind === "drop") check([...event.dataTransfer.files]);
    });
  }
}
document.querySelectorAll("[data-api]").forEach(animate);
replayRows();
