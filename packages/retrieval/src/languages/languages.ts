import { stopwords as danish } from "@orama/stopwords/danish";
import { stopwords as dutch } from "@orama/stopwords/dutch";
import { stopwords as finnish } from "@orama/stopwords/finnish";
import { stopwords as french } from "@orama/stopwords/french";
import { stopwords as german } from "@orama/stopwords/german";
import { stopwords as hungarian } from "@orama/stopwords/hungarian";
import { stopwords as italian } from "@orama/stopwords/italian";
import { stopwords as norwegian } from "@orama/stopwords/norwegian";
import { stopwords as portuguese } from "@orama/stopwords/portuguese";
import { stopwords as romanian } from "@orama/stopwords/romanian";
import { stopwords as russian } from "@orama/stopwords/russian";
import { stopwords as spanish } from "@orama/stopwords/spanish";
import { stopwords as swedish } from "@orama/stopwords/swedish";

/** A language other than English. Lists of words are separated by spaces. */
export interface Language {
  readonly stopWords: readonly string[];
  /** Words that count for less, such as negations, whether or not they are among the stop words. */
  readonly lightWords: string;
  /** Words among the stop words that can be what a text is about, such as numbers. */
  readonly keyWords?: string;
  /** Loads its Snowball stemmer. */
  loadStemmer(): Promise<{ stemmer(word: string): string }>;
  /** What may follow a stem in a noun, and in other words, without accents. */
  readonly nounEndings: string;
  readonly otherEndings: string;
  /** How a stem may be spelt in another form of its word, as "factur" is in "factuur". */
  readonly respellings?: readonly (readonly [RegExp, string])[];
}

export const LANGUAGES: readonly Language[] = [
  {
    stopWords: german,
    lightWords: `nicht nichts kein keine keinen keinem keiner ohne nur alle alles immer nie niemals vor nach wieder
      wann warum wer wieso bitte danke schon mal gut mehr gibt geht kannst müssen sollen wurde wurden beim ja nein
      ab statt verwenden benutzen nutzen`,
    keyWords: "weg",
    loadStemmer: () => import("@orama/stemmers/german"),
    nounEndings: "e en er ern es s n",
    otherEndings:
      "em t et st est te ten end ung ungen lich liche lichen ig ige igen isch ische se sen",
    respellings: [[/(?<=[^aeiou])t$/, ""]],
  },
  {
    stopWords: french,
    lightWords: `ne pas sans non jamais toujours rien tout tous toute toutes plus très avant après aussi encore
      quand comment pourquoi où quoi combien ça si oui merci bien être avoir fait faire faut peux peut dois doit
      utiliser utilise utilisons`,
    keyWords: "été",
    loadStemmer: () => import("@orama/stemmers/french"),
    nounEndings: "e s es x",
    otherEndings: `er ee ees ez ons ent ait ais aient ant era ir i ie is it issent re ement ements ation ations
      eur eurs euse if ive ique iques`,
    respellings: [
      [/al$/, "aux"],
      [/(?<=[ao])i$/, "y"],
      [/([nlt])$/, "$1$1"],
    ],
  },
  {
    stopWords: spanish,
    lightWords: `no ni sin nunca siempre nada nadie ningún ninguna ninguno todo todos toda todas solo sólo más menos
      antes después nuevo nueva mejor peor mayor primero primera último última usa usar usamos usan uso favor gracias`,
    keyWords: `acuerdo cuenta ejemplo embargo empleo estado estados fin final general grandes horas largo lugar medio
      modo pais parte tiempo total trabaja trabajamos trabajan trabajar trabajas trabajo valor verdad tarde
      dos tres cuatro cinco seis siete ocho segundo segunda tercera`,
    loadStemmer: () => import("@orama/stemmers/spanish"),
    nounEndings: "a o e as os es",
    otherEndings: `ar er ir an en amos emos imos ado ada ados adas ido ida idos idas ando iendo aba aron ieron io ia
      ara acion aciones ador adores amiento imiento`,
    respellings: [
      [/z$/, "c"],
      [/c$/, "z"],
    ],
  },
  {
    stopWords: italian,
    lightWords: `non senza mai sempre niente tutto tutti più solo prima dopo ancora già molto quando cosa quali
      essere avere fare fatto può puoi deve devo grazie favore bene ora`,
    loadStemmer: () => import("@orama/stemmers/italian"),
    nounEndings: "a o e i",
    otherEndings: `are ere ire iamo ano ono ato ata ati ate ito ita iti ite uto uta ando endo ava era io ia
      azione azioni amento amenti imento atore atori`,
    respellings: [[/([cg])$/, "$1h"]],
  },
  {
    stopWords: portuguese,
    lightWords: `não nem sem nunca sempre nada tudo todos mais só antes depois ainda agora onde porque quais
      é ser ter fazer pode deve obrigado obrigada favor bem sim`,
    loadStemmer: () => import("@orama/stemmers/portuguese"),
    nounEndings: "a o e as os es s",
    otherEndings: `ar er ir am em amos emos imos ado ada ados adas ido ida idos idas ando endo ava ou ei eu iu aram
      acao acoes ador adores amento amentos imento`,
    respellings: [
      [/a$/, "o"],
      [/o$/, "a"],
      [/l$/, "is"],
      [/is?$/, "l"],
      [/m$/, "ns"],
      [/ns$/, "m"],
    ],
  },
  {
    stopWords: dutch,
    lightWords: `niet geen niets zonder nooit altijd alles alle meer na alleen weer wanneer waar waarom welke welk
      we wij jij onze moeten kun graag alsjeblieft bedankt goed wel nee`,
    loadStemmer: () => import("@orama/stemmers/dutch"),
    nounEndings: "e en s",
    otherEndings: "t te ten de den d end ing ingen er ers je jes lijk lijke heid heden",
    respellings: [
      [/(?<=[^aeiou])([aeou])(?=[^aeiou]$)/, "$1$1"],
      [/([^aeiou])$/, "$1$1"],
      [/f$/, "v"],
      [/v$/, "f"],
    ],
  },
  {
    stopWords: swedish,
    lightWords:
      "inte icke ej ingen inget utan aldrig alltid alla allt bara före efter ska måste tack",
    loadStemmer: () => import("@orama/stemmers/swedish"),
    nounEndings: "a an en et ar er or arna erna orna",
    otherEndings: "e s n t na ens ade at ad ande as ning ningen ningar",
    respellings: [
      [/an$/, ""],
      [/et$/, ""],
    ],
  },
  {
    stopWords: danish,
    lightWords:
      "ikke ingen uden aldrig altid alle alt kun før efter hvordan hvorfor hvornår hvem kan tak",
    loadStemmer: () => import("@orama/stemmers/danish"),
    nounEndings: "e en et er erne ene",
    otherEndings: "s r n t ede ende es ens ets ing ingen inger",
  },
  {
    stopWords: norwegian,
    lightWords: "ikke ikkje ingen uten aldri alltid alle bare kun før etter må takk",
    loadStemmer: () => import("@orama/stemmers/norwegian"),
    nounEndings: "e en et er ene a",
    otherEndings: "s r n t te ende es ens ets ing ingen inger",
  },
  {
    stopWords: finnish,
    lightWords:
      "ei en et emme ette eivät ilman aina koskaan kaikki vain ennen jälkeen miten milloin kiitos",
    loadStemmer: () => import("@orama/stemmers/finnish"),
    nounEndings: "a n t i ssa sta lla",
    otherEndings: "e o u an en in on un ja jen ia ien ta lle lta ksi issa ista illa ille mme vat",
  },
  {
    stopWords: romanian,
    lightWords: "nu nici fără niciodată mereu nimic toate după înainte",
    keyWords:
      "acord dată timp vreme zi zero unu doi două trei patru cinci şase şapte opt nouă zece sută mie",
    loadStemmer: () => import("@orama/stemmers/romanian"),
    nounEndings: "a e i ul ile ele",
    otherEndings: "ii ului ilor elor ei uri urile at ata ate am eaza are area",
  },
  {
    stopWords: hungarian,
    lightWords: "nem ne sem nincs nélkül soha mindig minden csak előtt után",
    keyWords: `cikk cikkek cikkeket bal jobb ezer száz kettő két három négy öt hat hét nyolc kilenc tíz húsz harminc
      első második`,
    loadStemmer: () => import("@orama/stemmers/hungarian"),
    nounEndings: "a e k t ak ek ok at et ot",
    otherEndings: "akat eket okat ban ben ba be ra re nak nek val vel bol rol hoz hez on en ja je",
  },
  {
    stopWords: russian,
    lightWords: "не нет ни без никогда всегда ничего все только до после почему пожалуйста спасибо",
    keyWords: "один два три человек жизнь",
    loadStemmer: () => import("@orama/stemmers/russian"),
    nounEndings: "а ы и е ов",
    otherEndings: "ый ий ая ое ые ого ых ть ать ить ет ит ют ем ал али ил или ия ие ии ией",
  },
];
