#include "lib/lda/text/stop_words.h"

#include <algorithm>
#include <array>

#include "formats/lda/word_splitter.h"

namespace latent::lda {
namespace {

struct StopWords {
  std::string_view language;
  std::string_view words;
};

// Function words by class: determiners, pronouns, auxiliaries, prepositions, conjunctions and
// adverbs. A list also has the pieces that tokenisers cut contractions and inflections into.
// Stored models name the English list without holding it, so that one must not change.
// clang-format off
constexpr auto kLists = std::to_array<StopWords>({
{"ar", R"(
في من إلى الى على عن مع حتى منذ عند لدى بين قبل بعد فوق تحت حول خلال ضد نحو دون عبر أمام و أو او ثم
لكن بل أم أن ان إن إذا اذا إذ لو لأن كي كما حيث حين عندما بينما لا لم لن ما ليس ليست قد لقد سوف هل
نعم أنا نحن أنت أنتم هو هي هم هن هما هذا هذه هؤلاء ذلك تلك أولئك هنا هناك الذي التي الذين اللذان
اللاتي كان كانت كانوا يكون تكون أصبح يتم تم يمكن يجب كل بعض جميع أي غير نفس أكثر أقل آخر أخرى مثل
أيضا أيضاً فقط جدا جداً الآن كيف متى أين لماذا ماذا له لها لهم به بها بهم فيه فيها منه منها منهم عليه
عليها عنه إليه أنه أنها إنه بأن وفي ومن وعلى وهو وهي وقد ولا ولم وما وأن وكان وكانت ولكن وهذا والتي
والذي وذلك كذلك لذلك مما بما فإن إلا قال وقال
)"},
{"cs", R"(
a i ani nebo ale však avšak či že aby když pokud jestli protože takže než jako jak ať zda proto tedy
v ve na do z ze s se k ke o od po pro při u za před nad pod mezi bez přes podle kvůli proti během
kolem já mě mne mi mně mnou ty tě ti tebe on ho jeho jemu mu něj něm ním ona ji jí ní její ono my
nás nám námi vy vás vám vámi oni je jich jim nich nimi jejich si sebe sobě můj moje moji tvůj náš
naše váš vaše svůj své svou svého svých ten ta to toho tomu tom tím té tu těch tento tato toto tyto
tohoto této tomto těchto takový kdo co který která které kterou kterého kterých kteří jenž což kde
kdy kam proč každý všichni všechny všechno všech někdo něco nějaký některé nikdo nic žádný jiný jiné
další jeden jedna jedno být jsem jsi jsme jste jsou není nejsou byl byla bylo byli byly bude budou
by bych bychom mít má mám máme mají měl měla měli může mohou mohl musí lze ano ne už již ještě jen
pouze také taky též velmi více méně tak tam tady zde teď nyní pak potom až asi vždy nikdy právě
)"},
{"da", R"(
en et den det de denne dette disse sådan hver alle alt al nogen noget nogle ingen intet anden andet
andre mange meget mere mest flere få samme selv begge jeg mig min mit mine du dig din dit dine han
ham hans hun hende hendes dens dets vi os vores vor i jer jeres dem deres sig sin sit sine man som
der hvem hvad hvis hvilken hvilket hvilke hvor hvornår hvorfor hvordan være er var været blive
bliver blev blevet have har havde haft gøre gør gjorde gjort kan kunne skal skulle vil ville må
måtte bør får fik af ad efter for foran fra før gennem hos imod inden ind med mellem mod om op over
på til uden ud under ved ned omkring siden blandt og eller men så at da når fordi mens end både
enten hverken ikke ja nej jo nu her også kun bare allerede altid aldrig endnu igen dog derfor lige
nok måske ofte stadig helt sagde siger
)"},
{"de", R"(
der die das des dem den ein eine einer eines einem einen kein keine keiner keines keinem keinen dies
diese dieser dieses diesem diesen jene jener jenes jede jeder jedes jedem jeden alle aller alles
allem allen manche solche solcher solchen einige einigen einiger viel viele vielen mehr mehrere
meisten wenig weniger andere anderer anderes anderem anderen beide beiden selbst selber etwas nichts
jemand niemand man ich mich mir mein meine meiner meinem meinen du dich dir dein deine deiner deinem
deinen er ihn ihm sein seine seiner seines seinem seinen sie ihr ihre ihrer ihres ihrem ihren ihnen
es wir uns unser unsere unserer unseres unserem unseren euch euer eure sich wer wen wem was wessen
welche welcher welches welchem welchen dessen deren denen wo wann warum wie wobei wodurch bin bist
ist sind seid sei seien war waren wäre wären gewesen haben habe hast hat habt hatte hatten hätte
hätten gehabt werden werde wirst wird wurde wurden würde würden worden geworden können kann kannst
konnte konnten könnte könnten müssen muss muß musste mussten müsste sollen soll sollte sollten
wollen will wollte wollten dürfen darf mag möchte möchten gibt gab lässt ab an am ans auf aus außer
bei beim bis durch für gegen hinter in im ins innerhalb mit nach neben ohne seit trotz über um unter
vom von vor während wegen zu zum zur zwischen und oder aber denn sondern doch dass daß weil wenn als
ob obwohl damit falls indem nachdem bevor sowie sowohl weder entweder bzw usw etc nicht nie ja nein
auch noch schon bereits nur sehr so also dann da dort hier nun jetzt immer oft wieder eben etwa fast
ganz gar mal sogar wohl zwar jedoch allerdings außerdem daher deshalb dabei dadurch dafür dagegen
danach daran darauf daraus darin darüber darum davon dazu hin her je sagte sagt
)"},
{"el", R"(
ο η το οι τα του της των τον την τη τους τις ένας μία μια ένα ενός μιας έναν σε στο στη στην στον
στα στους στις στου στης στων από για με προς κατά μετά πριν χωρίς μέχρι έως ως αντί παρά μεταξύ
μέσα πάνω κάτω μέσω και κι ή αλλά όμως ούτε είτε ενώ αν εάν ότι πως που να θα ας όταν αφού γιατί
επειδή ώστε καθώς όπως δηλαδή δεν δε μη μην όχι ναι εγώ μου εσύ σου εμείς μας εσείς σας αυτός αυτή
αυτό αυτοί αυτές αυτά αυτού αυτής αυτών αυτόν αυτήν αυτούς εκείνος εκείνη εκείνο οποίος οποία οποίο
οποίοι οποίες οποίου οποίων ποιος ποια ποιο τι πού πώς πότε όπου όσο κάθε όλος όλη όλο όλοι όλες όλα
όλους άλλος άλλη άλλο άλλοι άλλες άλλα κάποιος κάποια κάποιο κάτι κανείς τίποτα ίδιο ίδια είμαι
είσαι είναι είμαστε είστε ήταν έχω έχει έχουμε έχετε έχουν είχε είχαν μπορεί μπορούν μπορείτε πρέπει
γίνει πολύ πολλά πιο λίγο μόνο επίσης ακόμα ακόμη ήδη τώρα τότε εδώ εκεί έτσι πάντα ποτέ είπε
)"},
{"en", R"(
a an the this that these those each every either neither some any no all both few many much more
most less least several such other others another own same enough
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one ones
who whom whose which what whoever whatever whichever when where why how whenever wherever
anybody anyone anything everybody everyone everything nobody none nothing somebody someone something
be am is are was were been being have has had having do does did done doing
can cannot could may might must shall should will would ought
about above across after against along among around as at before behind below beside besides between
beyond by despite down during except for from in inside into near of off on onto out outside over
per since than through throughout till to toward towards under until up upon via with within without
and but or nor so yet because although though if unless whether while whereas
again almost already also always else even ever here there however just never not now often once only
perhaps quite rather still then therefore thus too very etc said says
i'm i've i'll i'd you're you've you'll you'd he's he'll he'd she's she'll she'd it's it'll it'd
we're we've we'll we'd they're they've they'll they'd that's that'll that'd there's there'll there'd
here's let's who's who've who'll who'd what's what're what'll when's where's why's how's
ain't aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mightn't mustn't needn't
oughtn't shan't shouldn't wasn't weren't won't wouldn't could've might've must've should've would've
d ll m re s t ve aren couldn didn doesn don hadn hasn haven isn mustn shouldn wasn weren wouldn
)"},
{"es", R"(
el la los las lo un una unos unas al del este esta esto estos estas ese esa eso esos esas aquel
aquella aquello cada todo toda todos todas algún alguno alguna algunos algunas ningún ninguno
ninguna otro otra otros otras mismo misma mismos mismas mucho mucha muchos muchas poco pocos varios
varias tanto tal cualquier algo nada alguien nadie uno yo me mí mi mis tú tu tus te ti él ella ello
ellos ellas le les se sí su sus nosotros nos nuestro nuestra nuestros nuestras vosotros os usted
ustedes que qué quien quién quienes cual cuál cuales cuyo cuya donde dónde cuando cuándo como cómo
cuanto ser soy eres es somos son era eran fue fueron sea sean será serán sería sido siendo estar
estoy está estamos están estaba estaban estuvo esté haber he has ha hemos han hay había habían hubo
haya habrá habría tener tengo tiene tenemos tienen tenía tuvo hacer hace hacen hizo puede pueden
podrá podría debe deben va van a ante bajo con contra de desde durante en entre hacia hasta mediante
para por según sin sobre tras y e o u ni pero sino aunque porque pues si mientras no muy más menos
también tampoco ya aún todavía sólo solo así tan aquí allí ahí ahora antes después entonces luego
siempre nunca además bien casi dijo dice
)"},
{"fi", R"(
minä minun minua minut minulla minulle sinä sinun sinua sinulla hän hänen häntä hänet hänellä
hänelle me meidän meitä meillä meille te teidän teitä he heidän heitä heillä heille se sen sitä
siinä siitä siihen sillä sille siksi ne niiden niitä niissä niistä niihin niillä tämä tämän tätä
tässä tästä tähän tällä tälle nämä näiden näitä näissä tuo tuon nuo joka jonka jota jossa josta
johon jolla jolloin jotka joiden joita joissa mikä minkä mitä missä mistä mihin miksi miten kuka
kenen kuinka milloin kaikki kaikkien kaikkia jokainen jokin joku jotain mitään kukaan muu muut
muiden muita muun moni monet sama itse oma oman yksi toinen olla olen olet on olemme olette ovat oli
olin olivat olisi ollut olleet ole ollaan en et ei emme ette eivät voi voivat voidaan voisi pitää
täytyy tulee saa ja sekä tai vai mutta vaan että jotta koska kun jos vaikka kuin eli joten kanssa
mukaan jälkeen ennen aikana kautta yli alla ilman välillä vuoksi takia noin myös vain jo vielä nyt
sitten niin näin aina koskaan usein hyvin erittäin paljon enemmän ehkä kuitenkin siis kyllä taas
jopa siellä täällä sanoi sanoo
)"},
{"fr", R"(
le la les l un une des du de d au aux ce cet cette ces ceci cela ça celui celle ceux celles c chaque
tout toute tous toutes quelque quelques plusieurs certains certaines aucun aucune autre autres même
mêmes tel telle tels rien chacun je j me m moi mon ma mes tu te t toi ton ta tes il elle ils elles
on se s soi lui leur leurs eux son sa ses nous notre nos vous votre vos y en qui que qu quoi dont où
quel quelle quels quelles lequel laquelle lesquels quand comment pourquoi être suis es est sommes
êtes sont étais était étaient fut sera seront serait soit soient étant été avoir ai as a avons avez
ont avais avait avaient eu aura auront aurait ait ayant faire fait font peut peuvent pouvez pourra
pourrait doit doivent faut va vont à après avant avec chez contre dans depuis dès entre hors jusqu
jusque par parmi pendant pour sans selon sous sur vers et ou mais donc or ni car si comme lorsque
lorsqu puisque puisqu parce afin tandis ne n pas plus moins non oui très trop peu beaucoup bien
aussi ainsi alors encore déjà toujours jamais souvent ici là ci puis ensuite lors seulement
également cependant toutefois assez tant etc dit
)"},
{"hu", R"(
a az egy ez ezt azt ezek azok ezeket azokat ennek annak ebben abban ezzel azzal erre arra ezen azon
ehhez ilyen olyan minden mind összes más másik egyik néhány sok több legtöbb kevés valami valaki
semmi senki bármely saját én engem nekem te téged neked ő őt neki vele mi minket nekünk ti ők őket
nekik ön maga magát aki akik akit ami amit amik amely amelyek amelyet amelyben mely melyek melyik ki
mit hol ahol mikor amikor miért hogyan ahogy milyen van vannak vagyok vagy vagyunk volt voltak volna
lesz lesznek lenne legyen lenni lett nincs nincsenek lehet kell kellett fog fogja tud tudja alatt
által ellen előtt után között felett mellett mögött miatt nélkül szerint számára során óta felé át
keresztül és s de hogy ha mert mint vagyis illetve valamint pedig hanem tehát azonban míg mivel bár
sem se is nem ne igen már még csak most akkor majd itt ott így úgy nagyon mindig soha újra talán
szinte ezért azért aztán továbbá például meg el fel le be össze vissza mondta
)"},
{"id", R"(
yang ini itu tersebut sebuah seorang suatu satu para sang si semua setiap seluruh segala beberapa
banyak sedikit lain lainnya sama sendiri masing saya aku kami kita kamu anda engkau kalian dia ia
beliau mereka nya apa siapa mana kapan mengapa kenapa bagaimana berapa adalah ialah merupakan yaitu
yakni ada menjadi akan telah sudah sedang masih belum pernah dapat bisa harus boleh perlu ingin mau
mungkin memiliki mempunyai punya di ke dari pada kepada dalam untuk bagi oleh dengan tanpa tentang
terhadap antara atas bawah sejak sampai hingga selama sebelum sesudah setelah melalui menurut
sebagai seperti secara sekitar dan atau tetapi tapi namun serta karena sebab jika kalau apabila bila
ketika saat bahwa agar supaya sehingga maka meskipun walaupun sedangkan sementara lalu kemudian jadi
tidak tak bukan jangan ya juga pun saja hanya sangat lebih paling kurang lagi selalu sering sekarang
sini sana situ begitu demikian bahkan hal kata mengatakan
)"},
{"it", R"(
il lo la i gli le l un uno una del dello della dei degli delle dell al allo alla ai agli alle all
dal dallo dalla dai dagli dalle dall nel nello nella nei negli nelle nell sul sullo sulla sui sugli
sulle sull col questo questa questi queste quest quello quella quelli quelle quel quei quell ogni
tutto tutta tutti tutte qualche alcuni alcune nessuno nessun altro altra altri altre stesso stessa
stessi molto molta molti molte poco tanto tale tali qualcosa niente nulla ciò io me mi mio mia miei
mie tu te ti tuo tua lui lei egli esso essa essi esse loro si sé suo sua suoi sue noi ci nostro
nostra nostri nostre voi vi vostro vostra ne li proprio propria che chi cui quale quali quanto dove
quando come perché essere sono sei è siamo siete era erano fu furono sia siano sarà saranno sarebbe
stato stata stati state avere ho hai ha abbiamo avete hanno aveva avevano abbia avrebbe avuto fare
fa fanno fatto può possono potrebbe deve devono viene vengono sta a ad da di in con su per tra fra
senza sopra sotto verso contro dopo prima durante presso oltre e ed o oppure ma però se anche né
mentre quindi dunque cioè poiché non no sì più meno già ancora sempre mai solo soltanto così qui qua
lì là ora poi allora invece infatti inoltre tuttavia quasi ecc detto
)"},
{"ja", R"(
これ それ あれ どれ この その あの どの ここ そこ あそこ どこ こちら そちら これら それら こんな
そんな どんな いずれ わたし あなた 私 僕 彼 彼女 彼ら 我々 自分 誰 何 こと もの ため ところ とき
よう ような ように ほう など について において における によって により による によれば として
としても にとって に対して に対する に関して に関する という といった とともに する します しま
しました した して しない しな しよう したり したい すれば すると される され された されて させる
させ せる られる られ れる である であり であれ です でした でしょう だった だろう ます ました
ません ましょう いる います いない いた ある あり あります ありま あった ない なく なかっ なかった
なけれ なければ なる なり なります なりま なった なって ならない できる でき できます できない
ください くだ さい おり ておく ている てい ていた ていない しまう しまい 行う 行い 言う 思う 出来る
から まで より ので のに のみ だけ ほど くらい ながら けれど けれども しかし そして また または
および 及び 又は さらに ただし つまり なぜなら したがって そのため それでも あるいは もしくは
たとえば 例えば とても かなり すべて 全て ほとんど もっと もちろん すでに まだ もう いくつ いくつか
それぞれ かもしれ 的 等 中 上 下 前 後 他 方 時 際 間 内 者 性 化 用 各 同 約 第 点 様 御 場合 以上
以下 一 二 三 一つ
)"},
{"nl", R"(
de het een deze dit die dat elk elke ieder iedere alle alles al geen enkele enige sommige veel meer
meest weinig minder ander andere zelf zelfde dezelfde beide zo'n iets niets iemand niemand men ik
mij me mijn jij je jou jouw u uw hij hem zijn zij ze haar wij we ons onze jullie hen hun zich wie
wat welk welke waar wanneer waarom hoe waarin waarbij waarvan waardoor ben bent is was waren geweest
hebben heb hebt heeft had hadden gehad worden word wordt werd werden geworden kunnen kan kunt kon
konden zullen zal zult zou zouden moeten moet moest mogen mag willen wil wilde doen doet deed gedaan
gaan gaat ging aan achter bij binnen boven buiten door in met na naar naast om onder op over per
sinds te ten ter tegen tijdens tot tussen uit van vanaf via volgens voor zonder af toe en of maar
want dus omdat als dan toen terwijl hoewel zodat indien zoals noch niet nee ja wel ook nog reeds
alleen slechts heel erg zeer zo nu hier daar er altijd nooit vaak weer toch eens even echter bijna
misschien daarom daarna ervan zei zegt
)"},
{"no", R"(
en ei et den det de denne dette disse slik hver alle alt all noen noe ingen annen annet andre mange
mye mer mest flere samme selv begge jeg meg min mitt mine du deg din ditt dine han ham hans hun
henne hennes dens dets vi oss vår vårt våre dere deres dem seg sin sitt sine man som hvem hva hvis
hvilken hvilket hvilke hvor når hvorfor hvordan være er var vært bli blir ble blitt ha har hadde
hatt gjøre gjør gjorde gjort kan kunne skal skulle vil ville må måtte bør få får fikk av etter for
foran fra før gjennom hos i inn innen med mellom mot om opp over på til uten ut under ved ned rundt
siden blant og eller men så at å da fordi mens enn både enten verken dersom ikke ja nei jo nå her
der også bare kun allerede alltid aldri ennå igjen likevel derfor nok kanskje ofte fortsatt helt sa
sier eg ikkje ein eit dei ho kva frå vere vart
)"},
{"pl", R"(
i a oraz lub albo ani ale lecz jednak czy że iż aby żeby by bo ponieważ gdyż jeśli jeżeli gdy kiedy
choć chociaż więc zatem dlatego niż jak jako natomiast czyli w we na do z ze o od po przez przy u za
przed nad pod między bez dla według wobec podczas poza około wśród ja mnie mi ty ciebie cię ci on go
jego jemu mu niego nim ona ją jej niej nią ono my nas nam nami wy was wam oni one ich im nich nimi
je się sobie siebie mój moja moje twój nasz nasza nasze wasz swój swoje swojej swoich swoją ten ta
to te tego tej temu tym tę tą tych tymi taki taka takie takich kto co czego czym który która które
którego której którym których którzy którą jaki jakie gdzie dlaczego każdy każda wszyscy wszystko
wszystkie wszystkich ktoś coś nikt nic żaden inny inne innych sam sama samo jeden jedna wiele kilka
być jestem jesteś jest jesteśmy są był była było byli były będzie będą został została zostało zostać
mieć mam ma mamy mają miał miała może mogą można musi należy trzeba nie tak już jeszcze tylko także
też również nawet bardzo bardziej więcej mniej tu tutaj tam teraz wtedy potem zawsze nigdy często
właśnie np powiedział
)"},
{"pt", R"(
o a os as um uma uns umas ao aos à às do da dos das no na nos nas num numa pelo pela pelos pelas
este esta estes estas isto esse essa esses essas isso aquele aquela aquilo deste desta desse dessa
disso neste nesta nesse nessa cada todo toda todos todas tudo algum alguma alguns algumas nenhum
nenhuma outro outra outros outras mesmo mesma muito muita muitos muitas pouco vários várias tal
qualquer algo nada alguém ninguém eu me mim meu minha meus minhas tu te teu tua você vocês ele ela
eles elas lhe lhes lo la se si seu sua seus suas dele dela deles nós nosso nossa nossos nossas vos
que quê quem qual quais cujo onde quando como quanto ser sou é somos são era eram foi foram for seja
sejam será serão seria sido sendo estar estou está estamos estão estava estavam ter tenho tem temos
têm tinha tinham teve tenha terá tendo há havia houve fazer faz fez feito pode podem poderá deve
devem vai vão ante após até com contra de desde durante em entre para por sem sob sobre através e ou
nem mas porém pois porque embora enquanto portanto não sim mais menos também já ainda só apenas
assim tão aqui ali lá agora antes depois então sempre nunca além bem quase disse diz
)"},
{"ro", R"(
un o unui unei niște al a ai ale cel cea cei cele acest această acești aceste acesta aceasta aceștia
acestea acestui acestei acestor acel acea acela aceea asta fiecare tot toată toți toate orice unii
unele unul una alt altă alți alte același aceeași mult multă mulți multe puțin câteva ceva nimic
cineva nimeni niciun eu mă mine mi meu mea tu te tine tău ta el ea ei ele îl îi le lui lor se își
sine său sa săi sale noi ne nostru noastră voi vă dumneavoastră care ce cine cui unde când cum cât
fi sunt ești este e suntem sunteți era erau fost fie fiind avea am are avem aveți au avut ar va vor
vom face poate pot putea puteți trebuie de din dintre după în într între la pe pentru peste prin
printre spre sub fără cu către despre până lângă asupra și şi sau ori dar iar însă ci nici că să
dacă deși deoarece ca decât deci nu da mai foarte doar numai deja încă chiar așa astfel aici acolo
acum atunci apoi mereu niciodată asemenea totuși spus
)"},
{"ru", R"(
и а но или да ни либо что чтобы если когда пока хотя потому поэтому так как чем то также тоже однако
ведь будто в во на с со к ко у о об от до из за по под над при про для без через перед после между
около среди кроме я меня мне мной ты тебя тебе он его ему им нём нем него нему ним она её ее ей ней
неё нее оно мы нас нам нами вы вас вам вами они их ими них ними себя себе собой мой моя моё мои твой
наш наша наше наши нашей наших ваш ваша ваши свой своя своё свое свои своей своих своего свою своим
этот эта это эти этого этой этом этому этим этих эту тот та те того той том тому тем тех такой такая
такое такие таких таким весь вся всё все всего всей всех всем каждый любой сам сама сами самый
другой другие других один одна одно одной некоторые несколько много кто кого кому чего чём какой
какие который которая которое которые которого которой котором которых которым которую где куда
почему зачем ничего никто быть есть был была было были будет будут буду является являются может
могут можно мог нужно надо должен должны стал имеет не нет бы же ли вот ну лишь только даже уже ещё
еще очень более менее больше здесь тут там теперь сейчас тогда потом затем всегда никогда почти
просто именно например сказал говорит
)"},
{"sv", R"(
en ett den det de denna detta dessa sådan sådana varje alla allt all någon något några ingen inget
inga annan annat andra många mycket mer mest flera samma själv båda jag mig min mitt mina du dig din
ditt dina han honom hans hon henne hennes dess vi oss vår vårt våra ni er ert era dem deras sig sin
sitt sina man som vem vad vars vilken vilket vilka var när varför hur vara är varit bli blir blev
blivit ha har hade haft göra gör gjorde gjort kan kunna kunde ska skall skulle vill ville måste bör
få får fick kommer finns av efter för framför från före genom hos i in inom innan med mellan mot om
upp över på till utan ut under ur vid åt ner kring sedan bland enligt och eller men så att då
eftersom medan än både antingen samt inte ej ja nej ju nu här där också även bara endast redan
alltid aldrig ännu igen dock därför nog kanske ofta fortfarande helt sade sa säger
)"},
{"th", R"(
ที่ ซึ่ง อัน การ ความ ของ ใน บน ใต้ จาก ถึง แก่ แด่ ต่อ กับ โดย ด้วย เพื่อ สำหรับ ตาม ระหว่าง ตั้งแต่ จน ก่อน หลัง เกี่ยว
เกี่ยวกับ และ หรือ แต่ ถ้า หาก เพราะ เนื่องจาก จึง ก็ ว่า เมื่อ ขณะ แม้ ดัง ดังนั้น เช่น อย่าง อย่างไร ส่วน ทั้ง ฉัน ผม ดิฉัน
เรา คุณ ท่าน เขา เธอ มัน พวก ตน เอง ตัว กัน นี้ นั้น นี่ นั่น โน้น เหล่า ใคร อะไร ไหน ทำไม ใด ทุก บาง หลาย แต่ละ อื่น
ทั้งหมด หนึ่ง เป็น คือ มี อยู่ ได้ ให้ ไป มา ทำ จะ ต้อง ควร อาจ คง สามารถ เคย กำลัง ยัง แล้ว ถูก ไว้ ขึ้น ลง ออก เข้า
เอา ไม่ ใช่ มาก น้อย กว่า ที่สุด อีก เลย เพียง แค่ เท่า เท่านั้น ครับ ค่ะ คะ นะ ไหม กล่าว
)"},
{"tr", R"(
bir bu şu o bunlar şunlar onlar bunu şunu onu bunun onun buna ona bunda bundan ondan bunları onları
bunların onların onlara böyle şöyle öyle her hep hepsi tüm bütün bazı birçok birkaç biri hiç hiçbir
başka diğer aynı kendi kendisi kendine şey herkes kimse ben beni bana benim sen seni sana senin biz
bizi bize bizim siz sizi size sizin kim ne neden niçin niye nasıl nerede nereye hangi kaç mı mi mu
mü ve veya ya yahut ile ama fakat ancak lakin çünkü eğer ise ki de da dahi hem yani oysa ayrıca
hatta için gibi kadar göre karşı rağmen dolayı beri önce sonra üzere üzerine üzerinde içinde
arasında tarafından boyunca hakkında ilgili olarak olan olup olmak olması oldu olduğu olduğunu olur
olacak olabilir olsa etmek etti eden eder ederek edilen yapılan var yok vardır değil değildir idi
diye dedi evet hayır çok az daha en pek bile sadece yalnız artık henüz yine şimdi zaten hemen belki
burada orada
)"},
{"zh", R"(
的 地 得 了 着 过 之 所 等 吗 呢 吧 啊 呀 嘛 我 你 您 他 她 它 我们 你们 他们 她们 它们 们 自己 大家
我的 你的 他的 它的 其 其中 其他 其它 这 那 此 该 这个 那个 这些 那些 这样 那样 这种 这里 那里 这是
那么 如此 每 每个 各 各种 某 某些 任何 所有 一 一个 一些 一种 一样 一下 两 个 些 种 次 几 多 少 许多
很多 更多 谁 什么 哪 哪些 怎么 怎样 如何 为什么 是 不是 就是 也是 都是 还是 有 没有 没 无 在 为 成为
作为 会 不会 能 不能 能够 可 可以 可能 要 需要 应 应该 必须 将 想 让 使 被 把 给 做 进行 说 来 去 到
用 从 向 对 对于 关于 于 以 由 由于 与 和 跟 同 及 以及 或 或者 而 而且 并 并且 且 但 但是 不过 然而
因 因为 所以 因此 如果 若 虽然 即使 即 则 然后 为了 通过 根据 按 比 除了 如 例如 比如 当 时 时候 上
下 中 里 内 外 前 后 之前 之后 之间 以上 不 未 非 也 都 就 才 又 再 还 只 只是 仅 很 更 最 太 非常
已 已经 正在 曾 却 便 是否 现在 目前 同时 者 性 著 過 嗎 我們 你們 他們 它們 們 這 該 這個 那個 這些
這樣 這種 這裡 每個 一個 一種 兩 個 種 許多 誰 什麼 怎麼 沒有 沒 無 為 成為 作為 會 不會 能夠 應
應該 必須 將 讓 給 進行 說 來 從 對 對於 關於 於 由於 與 並 並且 不過 因為 雖然 則 然後 為了 通過
根據 當 時 時候 裡 內 後 之後 之間 還 僅 已經 卻 現在 同時
)"},
});
// clang-format on
static_assert(std::ranges::equal(kLists, formats::kLanguages, {}, &StopWords::language));

}  // namespace

std::vector<std::string> StopWordsOf(std::string_view language) {
  std::string_view rest = std::ranges::find(kLists, language, &StopWords::language)->words;
  formats::WordSplitter at_spaces(formats::kTokenized);
  std::vector<std::string> words;
  for (std::string_view word; !(word = at_spaces.TakeWord(rest)).empty();) words.emplace_back(word);
  return words;
}

}  // namespace latent::lda
