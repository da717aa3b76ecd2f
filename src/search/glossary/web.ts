/** Web sites, their interfaces and their content. */
export const WEB: string = `
website|site|웹사이트|사이트|홈페이지|ウェブサイト|サイト
page|페이지|ページ
screen|화면|画面
browser|브라우저|ブラウザ
frontend|front-end|프론트엔드|프런트엔드|프론트|フロントエンド
backend|back-end|백엔드|バックエンド
client|클라이언트|クライアント
app|application|애플리케이션|어플리케이션|어플|アプリ
api|에이피아이
endpoint|엔드포인트|エンドポイント
request|요청|리퀘스트|リクエスト
response|응답|리스폰스|レスポンス|応答
status code|상태 코드|응답 코드|ステータスコード
header|헤더|ヘッダー
footer|푸터|フッター
payload|request body|페이로드|요청 본문|ペイロード
cookie|쿠키|クッキー
url|web address|유알엘|웹 주소
link|링크|リンク
permalink|고유 주소|퍼머링크|パーマリンク
redirect|리다이렉트|리디렉션|リダイレクト
route|routing|router|라우트|라우팅|라우터|ルーティング
middleware|미들웨어|ミドルウェア
webhook|웹훅|ウェブフック
pagination|paging|페이지네이션|페이징|ページネーション
filter|필터|필터링|フィルター|絞り込み
ui|user interface|사용자 인터페이스|유아이|ユーザーインターフェース
ux|usability|사용성|사용자 경험|使い勝手
component|컴포넌트|コンポーネント
button|버튼|ボタン
form|양식|입력 폼|フォーム
input|입력|인풋|入力
output|출력|아웃풋|出力
checkbox|체크박스|チェックボックス
dropdown|select box|드롭다운|셀렉트 박스|ドロップダウン|プルダウン
modal|dialog|popup|모달|팝업|대화 상자|다이얼로그|モーダル|ダイアログ|ポップアップ
tooltip|툴팁|ツールチップ
toast|snackbar|토스트|トースト
menu|메뉴|メニュー
navigation|nav|내비게이션|네비게이션|ナビゲーション
sidebar|사이드바|サイドバー
dashboard|대시보드|ダッシュボード
list|목록|리스트|一覧|リスト
chart|graph|차트|그래프|グラフ|チャート
icon|아이콘|アイコン
picture|photo|사진|画像|写真|image upload|이미지 업로드|jpeg|webp
thumbnail|썸네일|섬네일|サムネイル
video|동영상|비디오|영상|動画
font|typeface|폰트|글꼴|서체|フォント
color|colour|색상|색깔|컬러|カラー
theme|테마|テーマ
dark mode|다크 모드|ダークモード
style|styling|스타일|スタイル
css|stylesheet|스타일시트|スタイルシート
layout|레이아웃|レイアウト
margin|padding|spacing|여백|마진|패딩|余白
spacing|간격|間隔
width|너비|가로폭|横幅
height|높이|高さ
responsive|반응형|レスポンシブ
mobile|phone|모바일|휴대폰|핸드폰|モバイル|スマホ
scroll|스크롤|スクロール
click|클릭|누르다|눌러|クリック
drag|드래그|ドラッグ
focus|포커스|フォーカス
shortcut|hotkey|단축키|ショートカット
animation|애니메이션|アニメーション
render|렌더링|렌더|レンダリング|描画
ssr|server-side rendering|서버 사이드 렌더링|サーバーサイドレンダリング
static|정적|静的
dynamic|동적|動的
asset|에셋|애셋|アセット
lazy loading|lazy load|지연 로딩|레이지 로딩|遅延読み込み
accessibility|a11y|접근성|アクセシビリティ
i18n|internationalization|localization|l10n|다국어|국제화|현지화|多言語|国際化
korean|hangul|한국어|한글|韓国語
english|영어|영문|英語
japanese|일본어|日本語
seo|search engine optimization|검색 엔진 최적화|検索エンジン最適化
sitemap|사이트맵|サイトマップ
template|템플릿|テンプレート
widget|위젯|ウィジェット
preview|미리 보기|프리뷰|プレビュー
post|article|게시글|게시물|포스트|投稿|記事
comment|댓글|코멘트|コメント
title|제목|타이틀|タイトル
attachment|첨부|添付
notification|notify|알림|통지|노티|通知
payment|checkout page|결제|決済|支払い
refund|환불|返金
cart|장바구니|カート
customer|고객|顧客
editor|에디터|편집기|エディタ
scrape|crawl|크롤링|스크래핑|スクレイピング
screenshot|스크린샷|스샷|화면 캡처|スクリーンショット
design system|디자인 시스템|デザインシステム
design token|디자인 토큰|デザイントークン
state management|상태 관리|状態管理
http client|api client|http 클라이언트|httpクライアント
hydration|하이드레이션|ハイドレーション
real-time|realtime|실시간|リアルタイム
offline|오프라인|オフライン
tracking|트래킹|추적|トラッキング
third-party|3rd party|서드파티|제3자|サードパーティ
selector|locator|셀렉터|선택자|セレクタ
placeholder|플레이스홀더|プレースホルダー
logo|로고|ロゴ
contrast|명암비|명도 대비|コントラスト
alt text|alternative text|대체 텍스트|代替テキスト
keyboard|키보드|キーボード
landing page|랜딩 페이지|ランディングページ
autocomplete|typeahead|자동 완성|オートコンプリート
debounce|디바운스|デバウンス
query string|query parameter|쿼리 스트링|クエリ文字列
slug|슬러그|スラッグ
cms|content management system|콘텐츠 관리 시스템|コンテンツ管理システム
content|콘텐츠|컨텐츠|コンテンツ
child theme|자식 테마|차일드 테마|하위 테마|子テーマ
draft|초안|임시글|下書き
category|카테고리|カテゴリ
blog|블로그|ブログ
media|미디어|メディア
profile|프로필|プロフィール
advertisement|advertising|광고|広告
ecommerce|e-commerce|online store|쇼핑몰|이커머스|전자 상거래|ecサイト
order|주문|注文
product|상품|제품|商品
inventory|재고|在庫
price|pricing|가격|価格
discount|할인|割引
coupon|promo code|쿠폰|クーポン
tax|vat|세금|부가세|消費税
settlement|payout|정산|精算
ios|아이오에스|アイオーエス
app store|play store|앱 스토어|플레이 스토어|アプリストア
push notification|푸시 알림|푸쉬 알림|プッシュ通知
deep link|deeplink|딥링크|ディープリンク
in-app purchase|iap|인앱 결제|アプリ内課金
webview|web view|웹뷰|ウェブビュー
native|네이티브|ネイティブ
device|기기|디바이스|단말|端末
emulator|simulator|에뮬레이터|시뮬레이터|エミュレータ
sdk|software development kit|개발 키트|開発キット
`;
