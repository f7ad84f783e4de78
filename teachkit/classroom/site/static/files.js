// Saving a file to the learner's device, and opening one from it. Nothing leaves the browser.

export function saveJson(fileName, data, type = "application/json") {
  const href = URL.createObjectURL(new Blob([JSON.stringify(data, null, 1)], { type }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
}

// Calls `onOpen` with the parsed file, or with null if it is not JSON.
export function openJson(onOpen) {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = async () => {
    const text = await input.files[0].text();
    let data;
    try {
      data = JSON.parse(text);
    } catch {
      data = null;
    }
    onOpen(data);
  };
  input.click();
}
