// The tracks and the islands: what they are called, where they lie, and which match some words.

const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent), [rows, columns] = data.shape;
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function unpacked(text) {
  const binary = atob(text), bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

const ids = unpacked(data.ids), everyTrack = data.tracks.map((_, track) => track);
const spotLayers = data.spots.map(text => {
  const spots = new Float32Array(new Uint16Array(unpacked(text).buffer));
  for (let at = 0; at < spots.length; at++) spots[at] = (spots[at] + .5) / 2 ** 16;
  return spots;
});
const wordsOfTracks = new Uint16Array(unpacked(data.wordsOfTracks).buffer);
const firstWords = new Uint32Array(unpacked(data.firstWords).buffer);

const wordsOf = track => wordsOfTracks.subarray(firstWords[track], firstWords[track + 1]);
const idOf = track => "id:" + Array.from(ids.subarray(8 * track, 8 * track + 8), byte => byte.toString(16).padStart(2, "0")).join("");
const titleOf = track => data.tracks[track][0];
const artistOf = track => data.tracks[track][1].join(", ");
const nameOf = track => [artistOf(track), titleOf(track)].filter(Boolean).join(" - ");
const genresOf = track => Array.from(wordsOf(track), at => data.words[at]).filter(({isGenre}) => isGenre).map(({word}) => word);

// Between the two layers on either side of `blend`.
function blended(layers, blend) {
  const below = Math.min(Math.floor(blend), layers.length - 2), [from, to] = layers.slice(below);
  const between = new Float32Array(from);
  for (let at = 0; at < between.length; at++) between[at] += (blend - below) * (to[at] - from[at]);
  return between;
}

function tracksOn(layer, island) {
  const spots = spotLayers[layer], {islandOfCell, islands} = data.surveys[layer];
  const cellOf = track => Math.floor(spots[2 * track + 1] * rows) * columns + Math.floor(spots[2 * track] * columns);
  return nearestFirst(everyTrack.filter(track => islandOfCell[cellOf(track)] === island), spots, islands[island].spot);
}

function nearestFirst(tracks, spots, [x, y]) {
  const away = new Float32Array(everyTrack.length);
  for (const track of tracks) away[track] = ((spots[2 * track] - x) * columns) ** 2 + ((spots[2 * track + 1] - y) * rows) ** 2;
  return [...tracks].sort((one, other) => away[one] - away[other]);
}

// Without case, accents, spaces or punctuation, so that "acdc" finds AC/DC. A name such as "!!!" stays.
const PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ß": "ss", "ı": "i", "&": "and"};
function squeezed(text) {
  const plain = text.normalize("NFKD").toLowerCase().replace(/[øłđæœßı&]/g, letter => PLAIN_LETTERS[letter]);
  return plain.replace(/[\u0300-\u036f\p{P}\s]/gu, "") || plain.trim();
}

let searchable;
// Each typed word is in a track's names or begins a word that describes it. So may the whole phrase, as "hip hop" does.
function search(query) {
  searchable ??= data.tracks.map(names => names.flat().map(squeezed).join("\n"));
  const fits = typed => {
    const says = data.words.map(({word, synonyms}) => synonyms.split(",").map(squeezed).includes(typed)
      || typed.length > 2 && [word, ...word.split(" ")].some(part => squeezed(part).startsWith(typed)));
    return track => searchable[track].includes(typed) || wordsOf(track).some(at => says[at]);
  };
  const whole = fits(squeezed(query)), each = query.trim().split(/\s+/).map(squeezed).map(fits);
  return everyTrack.filter(track => whole(track) || each.every(fit => fit(track)));
}
