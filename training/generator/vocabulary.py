"""Words of the sort that charts use, by language."""

_WORDS = {
    "en": """
of in by and the per for to with at on vs a from total number percent share rate average annual
income price quantity cost revenue sales profit demand supply output growth market value index
frequency relative population age year month time hours days score level ratio change weight
length height speed force energy pressure volume mass density temperature concentration dose
control treated patients cells expression activity response survival viability group sample model
male female men women children adults students workers families households users people other
north south east west urban rural public private high low middle small large none all yes no
health education housing transport food retail services industry technology finance government
Germany France Italy Spain China India Japan Brazil Canada Mexico Nigeria Egypt Kenya Australia
United States Kingdom Europe Asia Africa America Republic Islands Texas Ohio Michigan Virginia
apple wheat coffee copper oil gas coal wind solar water forest fish mobile online radio daily
manufacturing communication unemployment distribution international pharmaceutical employment
strongly agree disagree neither never often weekly million billion thousand dollars euros units
equilibrium marginal fixed variable estimated observed predicted baseline before after wild type
""",
    "de": """
und der in für mit nach ohne je ja nein Anteil Anzahl Jahr Bevölkerung Männer Frauen Größe Öl
Häufigkeit Einkommen Ausgaben Übrige Sonstige insgesamt Prozent Millionen Bayern Thüringen Köln
Beschäftigte Arbeitslosigkeit Energieverbrauch Dienstleistungen Landwirtschaft Verkehr Wärme
Baden-Württemberg öffentliche Haushalte Schüler täglich selten Veränderung gegenüber Vorjahr
""",
    "fr": """
de la des et en par à du les oui non année part nombre taux durée âge moyenne dépenses recettes
hommes femmes élèves région Île-de-France santé éducation énergie chômage ménages autres total
d'activité l'emploi établissements collectivités développement fréquence réponses très plutôt
""",
    "es": """
de la y en por con del los sí no año número población país educación hombres mujeres niños otros
región tasa índice producción participación ingresos gastos millones promedio México Perú España
não são saúde população serviços média variação São Paulo desarrollo administración respuestas
""",
    "it": """
di e il per con della dei sì no anno numero totale età città attività spesa importi valore altro
uomini donne regione comuni imprese università pubblica amministrazione distribuzione più meno
Lombardia Sicilia servizi lavoro media percentuale popolazione partecipanti risposte qualità
""",
    "pl": """
w i z na do od tak nie rok lata liczba udział ogółem ludność mężczyźni kobiety wiek średnia zł
województwo Łódź Kraków śląskie wykształcenie wyższe dochody wydatki usługi przemysł pozostałe
według miesięcy gospodarstwa bezrobocie źródło wartość sprzedaż mieszkań więcej poniżej powyżej
""",
    "ru": """
в и на по с от для да нет год лет число доля всего население мужчины женщины возраст средний
доходы расходы цена объём рост уровень Россия Москва область страны другие прочие млн руб тыс
производство образование здравоохранение промышленность количество температура время значение
""",
    "el": """
και σε του της ναι όχι έτος σύνολο αριθμός ποσοστό πληθυσμός άνδρες γυναίκες ηλικία τιμή Ελλάδα
εκπαίδευση υγεία ενέργεια υπηρεσίες παραγωγή μεταβολή άλλο μέσος χρόνος συχνότητα δαπάνες
""",
}
VOCABULARY = {language: text.split() for language, text in _WORDS.items()}
LANGUAGE_SHARES = {"en": 62, "de": 7, "fr": 6, "es": 7, "it": 4, "pl": 5, "ru": 8, "el": 1.0}
