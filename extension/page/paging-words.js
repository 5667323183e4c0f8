// What sites call the controls that page through a list. Capture and runs both read these.

import { oneLine } from "./dom.js";

export const PAGER =
  "[class*=pagina i],[class*=pager i],[class*=paging i],[class~=pages],[aria-label*=pagina i]";
/** A regular expression's source for "page". */
export const PAGE =
  "pages?|seite|p[aá]gina|strona|strana|stránka|sida|side|sivu|oldal|sayfa|halaman|trang|страница|сторінка|σελίδα|ページ|页|頁|페이지";
const NOUNS = `${PAGE}|posts|entries|results|items|rows|records|articles|stories|einträge|beiträge|entradas`;
const NEXT = `next|older|weiter|vor|nächste|ältere|suivante?s?|siguientes?|successiv[aoi]|avanti|próxim[ao]|seguinte|volgende|nästa|neste|næste|seuraava|następna|dalej|další|ďalšia|következő|următoarea|sonraki|berikutnya|selanjutnya|далее|впер[её]д|следующая|далі|наступна|επόμεν[ηο]|التالي|הבא|次[への]?|下一|다음`;
const PREVIOUS = `prev|previous|newer|zurück|vorherige|neuere|précédente?s?|anterior(es)?|precedente|vorige|föregående|forrige|edellinen|poprzednia|předchozí|előző|önceki|назад|предыдущая|前[への]?|上一|이전`;
const MORE =
  /^((load|show|see|view|fetch|get)( \d+)? (more|older|next)\b.*|(\d+ )?more (results|items|posts|rows|entries)|\d+ more|(mehr|weitere)( \p{L}+)? (laden|anzeigen)|(voir|afficher|charger) plus.*|(ver|cargar|carregar|mostrar) (más|mais).*|(mostra|carica) (altr[oi]|di più)|meer (laden|tonen)|(toon|laad) meer|(visa|ladda|vis|last) (fler|flere|mer|mere)|(näytä|lataa) lisää|(pokaż|załaduj|wczytaj) więcej|(načíst|zobrazit) (další|více)|daha fazla.*|(показать|загрузить) (ещ[её]|больше)|もっと見る|さらに表示|(加载|查看)更多|더 ?보기)$/u;

/** @param {string} words */
function phrase(words) {
  return new RegExp(`^(go to |show )?(the )?((${NOUNS}) )?(${words})( ?(\\d+|${NOUNS}))*$`);
}

const [ONWARD, BACKWARD] = [phrase(NEXT), phrase(PREVIOUS)];

/** A control's wording, without the arrows and counts around it. @param {string | null} text */
export function wordingOf(text) {
  return oneLine(text?.replace(/\(.*\)|[^\p{L}\p{M}\p{N} ]/gu, " ")).toLowerCase();
}

/** Which rows a control's text asks for, if any. @param {string | null} text */
export function directionOf(text) {
  const wording = wordingOf(text);
  if (ONWARD.test(wording)) return "next";
  if (BACKWARD.test(wording)) return "previous";
  return MORE.test(wording) && !/filter|option|detail|info/.test(wording) ? "more" : null;
}
