// The offline file's start. That file holds this and the modules that it needs, joined into one.

import { showGallery } from "./gallery.js";

const embedded = JSON.parse(document.getElementById("data").textContent);
showGallery(document.getElementById("gallery"), embedded.gallery, embedded.image);
