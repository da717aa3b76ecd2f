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
image|picture|photo|이미지|사진|画像|写真
thumbnail|썸네일|섬네일|サムネイル
video|동영상|비디오|영상|動画
font|typeface|폰트|글꼴|서체|フォント
color|colour|색상|색깔|컬러|カラー
theme|테마|テーマ
dark mode|다크 모드|ダークモード
style|styling|스타일|スタイル
css|stylesheet|스타일시트|スタイルシート
layout|레이아웃|レイアウト
margin|padding|spacing|여백|간격|마진|패딩|余白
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
payment|checkout|결제|決済|支払い
refund|환불|返金
cart|장바구니|カート
customer|고객|顧客
editor|에디터|편집기|エディタ
scrape|crawl|크롤링|스크래핑|スクレイピング
screenshot|스크린샷|스샷|화면 캡처|スクリーンショット
`;
