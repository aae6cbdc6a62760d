import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { openKeelson, textsOf } from "../support/keelson.ts";

/** A text, a question with other forms of its words, one such word, and a question with only stop words in common. */
const CASES = [
  [
    "Die Rechnungen sind noch nicht bei dem Kunden.",
    "Wo ist die Rechnung?",
    "Rechnung",
    "Ist das noch nicht auf dem Tisch?",
  ],
  [
    "Nous avons déployé les journaux sur le serveur.",
    "Qui a lu le journal ?",
    "déployer",
    "Avons-nous le gâteau sur les tables ?",
  ],
  [
    "Las migraciones de la tienda están en una carpeta.",
    "¿Dónde está la migración?",
    "migración",
    "¿Están las llaves en una mesa?",
  ],
  [
    "Abbiamo pagato gli stipendi della squadra.",
    "Chi deve pagare lo stipendio?",
    "squadre",
    "Abbiamo gli occhiali della nonna?",
  ],
  [
    "As configurações não estão com os fornecedores.",
    "Qual é a configuração?",
    "fornecedor",
    "Os gatos não estão com ela?",
  ],
  [
    "De betalingen zijn niet voor het kantoor.",
    "Wat is de betaling van de kantoren?",
    "kantoren",
    "Zijn het niet de fietsen?",
  ],
  [
    "Vi har skickat beställningarna till lagret och det är bra.",
    "Var är vår beställning?",
    "beställning",
    "Har vi det till jul och påsk?",
  ],
  [
    "Jeg har ikke set nøglerne til bilen.",
    "Hvor er min nøgle?",
    "nøgle",
    "Har jeg ikke mad til katten?",
  ],
  [
    "Se on nyt varastossa, mutta ei ole valmis.",
    "Missä on se varasto?",
    "varasto",
    "Mutta se ei ole kissa?",
  ],
];

async function storeTexts(engine, texts) {
  const { keelson } = await openKeelson(engine);
  for (const text of texts) await keelson.capture({ text });
  return keelson;
}

describe.each(contractEngines)("other languages on $name", (engine) => {
  it("finds a word by its other forms, and nothing by stop words, in a store that mixes languages", async () => {
    const keelson = await storeTexts(
      engine,
      CASES.map(([text]) => text),
    );

    for (const [text, question, word, unrelated] of CASES) {
      expect(await textsOf(keelson, question), question).toEqual([text]);
      expect(await textsOf(keelson, word), word).toEqual([text]);
      expect(await textsOf(keelson, unrelated), unrelated).toEqual([]);
    }
  });

  it("finds a text that is too short to show its language, whatever the query's is", async () => {
    const keelson = await storeTexts(engine, ["Lieferungen prüfen", "Lieferung verspätet"]);

    for (const query of ["Lieferung", "Wo sind die Lieferungen?", "die Lieferung"])
      expect(await textsOf(keelson, query), query).toHaveLength(2);
    await keelson.capture({ text: "Mahnungen verschickt" });
    expect(await textsOf(keelson, "What is the Mahnung about?")).toEqual(["Mahnungen verschickt"]);
  });

  it("keeps English words that are stop words elsewhere, and gives English words no foreign forms", async () => {
    const english = [
      "The workers die at night.",
      "The war is over.",
      "Read the man page.",
      "Pour it slowly.",
      "The printer is on fire.",
    ];
    const german = "Die Katze war nicht da, und man sah sie nie.";
    const keelson = await storeTexts(engine, [...english, german]);

    for (const [at, query] of ["why do they die", "cold war", "man page", "pour"].entries())
      expect(await textsOf(keelson, query), query).toContain(english[at]);
    expect(await textsOf(keelson, "print")).toEqual([]);
    expect(await textsOf(keelson, "die Katze")).toEqual([german]);
  });

  it("leaves identifiers and abbreviations alone", async () => {
    const texts = [
      "Call getKunde first.",
      "Call getKunden last.",
      "CI is slow.",
      "See /usr/bin/dir.",
    ];
    const keelson = await storeTexts(engine, texts);

    expect((await textsOf(keelson, "Wo ist denn getKunde?"))[0]).toBe(texts[0]);
    expect(await textsOf(keelson, "Perché la CI non è qui?")).toEqual([texts[2]]);
    expect(await textsOf(keelson, "Was ist denn in /bin/dir?")).toEqual([texts[3]]);
  });
});
