// The offline file's start. That file holds this and the modules that it needs, joined into one.

import { showGallery } from "./gallery.js";

const embedded = JSON.parse(document.getElementById("data").textContent);
showGallery(document.getElementById("gallery"), embedded.gallery, {
  image: embedded.image,
  look: { ...embedded.look, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) },
  keep: (look) => history.replaceState(null, "", `#${new URLSearchParams(look)}`),
});
