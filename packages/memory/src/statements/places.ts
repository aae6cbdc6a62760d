import { splitWords } from "@keelson/retrieval";
import { toWordSet } from "../text/lexicon.js";

const fold = (name: string) => splitWords(name).join(" ");

/** Countries, states and provinces that Node does not know by these names. */
const OTHER_REGIONS = toWordSet(`
  us usa uk america england scotland wales holland turkey korea bavaria ontario quebec alberta
  alabama alaska arizona arkansas california colorado connecticut delaware florida hawaii idaho illinois
  indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota mississippi
  missouri montana nebraska nevada ohio oklahoma oregon pennsylvania tennessee texas utah vermont
  virginia wisconsin wyoming europe asia africa`);

/** Large cities that have no time zone named after them. */
const OTHER_CITIES = toWordSet(`
  munich hamburg cologne frankfurt lyon marseille milan naples turin barcelona valencia seville porto
  rotterdam geneva krakow manchester birmingham leeds glasgow edinburgh bristol boston seattle austin
  dallas houston miami atlanta portland philadelphia montreal ottawa mumbai delhi bangalore beijing osaka
  leipzig dresden stuttgart dusseldorf dortmund essen bremen hanover hannover nuremberg bonn munster
  karlsruhe aachen kiel mainz potsdam rostock erfurt jena kassel ulm wiesbaden graz linz innsbruck
  basel bern lausanne lucerne toulouse nantes bordeaux lille rennes montpellier grenoble dijon
  florence bologna genoa venice verona palermo bari padua pisa bilbao malaga granada zaragoza alicante
  palma braga coimbra faro utrecht eindhoven haarlem leiden delft maastricht antwerp ghent leuven
  bruges liege aarhus odense malmo uppsala bergen trondheim stavanger tampere turku espoo gdansk
  wroclaw poznan lodz brno cluj thessaloniki lviv kyiv ankara izmir liverpool newcastle nottingham
  leicester cambridge brighton cardiff swansea belfast york aberdeen dundee coventry norwich exeter
  southampton cork galway limerick baltimore charlotte nashville memphis orlando tampa minneapolis
  cleveland cincinnati columbus milwaukee sacramento oakland berkeley raleigh richmond tucson
  albuquerque omaha tulsa buffalo madison boulder brooklyn manhattan nyc la sf calgary victoria
  waterloo canberra christchurch chennai hyderabad pune bengaluru gurgaon noida ahmedabad lahore
  islamabad shenzhen guangzhou hangzhou chengdu kyoto yokohama nagoya fukuoka busan hanoi haifa
  durban pretoria abuja medellin guadalajara brasilia curitiba`);
/** How the names of other towns begin or end. */
const TOWN =
  /^(?:san|santa|los|las|st|saint|fort|port|bad|rio|tel|cape|abu) |(?:burgh?|bourg|borough|bury|chester|caster|ford|field|mouth|ington|ingham|ville|heim|stadt|dorf|hausen|ingen| city| beach| springs)$/;

let known: { regions: Set<string>; cities: Set<string> } | undefined;

/** Countries and cities are taken from Node's own locale data, on first use. */
function listPlaces() {
  const names = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const countries = letters.flatMap((a) => letters.flatMap((b) => names.of(a + b) ?? []));
  const zones = Intl.supportedValuesOf("timeZone").map((zone) => zone.split("/").at(-1) ?? "");
  return {
    regions: new Set([...countries.map(fold), ...OTHER_REGIONS]),
    cities: new Set([...zones.map(fold), ...OTHER_CITIES]),
  };
}

/** Says what kind of place a name is, if it is a well-known one. */
export function classifyPlace(name: string): "region" | "city" | undefined {
  known ??= listPlaces();
  const folded = fold(name.split(",")[0] ?? "").replace(/^the /, "");
  if (known.regions.has(folded)) return "region";
  return known.cities.has(folded) || TOWN.test(folded) ? "city" : undefined;
}
